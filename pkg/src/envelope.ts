import type {
  EnvelopeDetails,
  EnvelopeOptions,
  Format,
  FoundInputs,
  Report,
  SealDetails,
  SealOptions,
} from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Content, Input } from './input.js';
import type { RequestInputs } from './request-inputs.js';
import type { Files } from './workspace.js';

/** The report on an envelope. */
export interface EnvelopeReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'envelope';
  details: EnvelopeDetails;
}

/** The report on sealing. If its verdict is `pass`, `details.envelope` is the envelope. */
export interface SealReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'envelope';
  details: SealDetails;
}

interface KeyAndTime {
  /** Default, in Node: the variable `ECL_HMAC_KEY`. It never appears in a report. */
  hmacKey?: Content;
  /** Default: the clock's time. */
  now?: string | Date;
}

export interface VerifyEnvelopeOptions extends Omit<EnvelopeOptions, 'contracts' | 'now'>, KeyAndTime {
  /** The sidecar's path among `files`, from which its payload is looked for. */
  file?: string;
  /** Where the payload and the contracts are looked for. */
  files?: Files;
  /** The payload itself, in place of `files`. Text is hashed as UTF-8. */
  payload?: Content;
  /** A folder among `files`, or the contracts themselves. */
  contracts?: string | readonly Content[] | Readonly<Record<string, Content>>;
}

export interface SealEnvelopeOptions extends Omit<SealOptions, 'file' | 'parent' | 'now'>, KeyAndTime {
  /** The payload's path or name. */
  file: string;
  /** The envelope that this one replies to. */
  parent?: Input;
}

/** Verifies a sidecar against its payload and the contract of its edge. */
export const verifyEnvelope: Check<Input, VerifyEnvelopeOptions, EnvelopeReport, 'ecl'> = (
  input: Input,
  options?: VerifyEnvelopeOptions & { format?: Format },
) => {
  const { file, format, files, payload, contracts, hmacKey, now, ...rest } = options ?? {};
  return call('envelope', { file, format, files }, (inputs) => ({
    verb: 'verifyEnvelope',
    input: inputs.document(input, file),
    payload: inputs.optionalContent(payload),
    ...forVerifying(inputs, { contracts, hmacKey, now }, rest),
  }));
};

/**
 * The parts of a request that verifying takes, with the environment's key and the clock's time unless others are given.
 * @internal
 */
export function forVerifying(
  inputs: RequestInputs,
  { contracts, hmacKey, now }: Pick<VerifyEnvelopeOptions, 'contracts' | 'hmacKey' | 'now'>,
  otherOptions: object,
): object {
  const areGiven = typeof contracts === 'object' && contracts !== null;
  return {
    // An empty key is none.
    hmacKey: inputs.optionalContent(keyOrDefault(hmacKey) || undefined),
    givenContracts: areGiven ? Object.entries(contracts).map(([name, text]) => inputs.content(text, name)) : undefined,
    options: { ...otherOptions, contracts: areGiven ? undefined : contracts, now: now ?? thisSecond() },
  };
}

/** The sidecars among `files` that a payload has, or that a folder holds. None means that nothing can be verified. */
export async function findEnvelopes(path: string, { files }: { files: Files }): Promise<string[]> {
  const found: { details: FoundInputs } = await call('inputs', { files }, () => ({ verb: 'findEnvelopes', path }));
  return found.details.paths;
}

/** Makes an envelope for a payload. Text is hashed as UTF-8. */
export function sealEnvelope(payload: Content, options: SealEnvelopeOptions): Promise<SealReport> {
  const { hmacKey, now, parent, ...rest } = options ?? {};
  return call('envelope', {}, (inputs) => ({
    verb: 'sealEnvelope',
    input: inputs.content(payload),
    parent: inputs.optionalDocument(parent),
    hmacKey: inputs.optionalContent(keyOrDefault(hmacKey)),
    random: [...crypto.getRandomValues(new Uint8Array(10))],
    options: { ...rest, now: now ?? new Date() },
  }));
}

function keyOrDefault(key: Content | undefined): Content | undefined {
  return key ?? globalThis.process?.env?.ECL_HMAC_KEY;
}

let clock = { second: 0, text: '' };

/** Writing a date takes as long as hashing a small payload, so it is done once a second. */
function thisSecond(): string {
  const second = Math.floor(Date.now() / 1000);
  if (second !== clock.second) clock = { second, text: new Date(second * 1000).toISOString() };
  return clock.text;
}
