import type { ClaimsDetails, Format, RegistryDetails, RegistryOptions, Report } from '../generated/types.js';
import { type Check, call, optionsJson } from './call.js';
import { type Content, rawContent, Unreadable } from './input.js';
import { withFiles } from './needs.js';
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

export interface CheckClaimsOptions {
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
  const { file, format, files, ...unknown } = options ?? {};
  return call('claims', { file, format, unknown }, (core, bytes) => {
    const text = bytes(rawContent(input));
    return withFiles(core, files, (snapshot) => core.checkClaims(text, file?.toString(), snapshot));
  });
};

/** Lists files with their kind, length, digest, exported symbols and front matter. */
export const listFiles: Check<Files, RegistryOptions, RegistryReport> = (
  files: Files,
  options?: RegistryOptions & { format?: Format },
) => {
  const { format, ...rest } = options ?? {};
  return call('registry', { format }, (core) => {
    if (typeof files !== 'object' || files === null)
      throw new Unreadable('there are no files', 'Give a map of paths, or a workspace.');
    return withFiles(core, files, (snapshot) => core.listFiles(snapshot, optionsJson(rest)));
  });
};
