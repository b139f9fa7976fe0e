import type {
  ClaimsDetails,
  ClaimsOptions,
  Format,
  RegistryDetails,
  RegistryOptions,
  Report,
} from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Content } from './input.js';
import type { Files } from './workspace.js';

/** The report on a document's claims. */
export interface ClaimsReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'claims';
  details: ClaimsDetails;
}

/** The report that lists a workspace's files. */
export interface RegistryReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'registry';
  details: RegistryDetails;
}

export interface CheckClaimsOptions extends ClaimsOptions {
  /** The document's path among `files`, which its links start from. Default: `<input>`. */
  file?: string;
  /** The project's files, with its `groundcheck.json` and `.gitignore` if it has them. Without them there is no pass. */
  files?: Files;
}

/** Holds what a plan, a review or an issue's text says of files, lines, symbols and counts against the files. */
export const checkClaims: Check<Content, CheckClaimsOptions, ClaimsReport> = (
  input: Content,
  options?: CheckClaimsOptions & { format?: Format },
) => {
  const { file, format, files, ...rest } = options ?? {};
  return call('claims', { file, format, files }, (inputs) => ({
    verb: 'checkClaims',
    input: inputs.content(input, file),
    options: rest,
  }));
};

/** Lists files with their kind, length, digest, exported symbols and front matter. */
export const listFiles: Check<Files, RegistryOptions, RegistryReport> = (
  files: Files,
  options?: RegistryOptions & { format?: Format },
) => {
  const { format, ...rest } = options ?? {};
  const given = typeof files === 'object' ? files : undefined;
  return call('registry', { format, files: given }, () => ({ verb: 'listFiles', options: rest }));
};
