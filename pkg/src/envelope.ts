import type { EnvelopeDetails, EnvelopeOptions, Format, Report, SealDetails, SealOptions } from '../generated/types.js';
import { type Check, call, optionsJson } from './call.js';
import { type Content, type Input, rawContent } from './input.js';
import { withCore } from './instance.js';
import { withFiles } from './needs.js';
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

/** The folder in which contracts that are given directly are put. */
const GIVEN_CONTRACTS = '<contracts>';

/** Verifies a sidecar against its payload and the contract of its edge. */
export const verifyEnvelope: Check<Input, VerifyEnvelopeOptions, EnvelopeReport, 'ecl'> = (
  input: Input,
  options?: VerifyEnvelopeOptions & { format?: Format },
) => {
  const { file, format, files, payload, contracts, hmacKey, now, ...rest } = options ?? {};
  return call('envelope', { file, format }, (core, bytes) => {
    const raw = (content: unknown): Uint8Array | undefined =>
      content == null ? undefined : bytes(rawContent(content));
    const folder = typeof contracts === 'string' ? contracts : contracts && GIVEN_CONTRACTS;
    const settings = optionsJson({ root: '', contracts: folder, now: now ?? thisSecond(), ...rest });
    const [sidecar, given, key] = [bytes(input), raw(payload), raw(keyOrDefault(hmacKey))];
    const ownFiles = Object.entries(typeof contracts === 'object' ? (contracts ?? {}) : {}).map(
      ([name, content]): [string, unknown] => [
        `${folder}/${name.replace(/[/\\]/g, '-').replace(/\.ya?ml$/, '')}.yaml`,
        content,
      ],
    );
    return withFiles(
      core,
      files,
      (snapshot) => core.verifyEnvelope(sidecar, file?.toString(), snapshot, given, key, settings),
      ownFiles,
    );
  });
};

/** The sidecars among `files` that a payload has, or that a folder holds. None means that nothing can be verified. */
export function findEnvelopes(path: string, { files }: { files: Files }): Promise<string[]> {
  return withCore(async (core) =>
    JSON.parse(await withFiles(core, files, (snapshot) => JSON.stringify(snapshot.sidecarsAt(path)))),
  );
}

/** Makes an envelope for a payload. Text is hashed as UTF-8. */
export function sealEnvelope(payload: Content, options: SealEnvelopeOptions): Promise<SealReport> {
  const { hmacKey, now, parent, ...rest } = options ?? {};
  return call('envelope', {}, (core, bytes) => {
    const key = keyOrDefault(hmacKey);
    const settings = { ...rest, parent: parent && new TextDecoder().decode(bytes(parent)), now: now ?? new Date() };
    const random = crypto.getRandomValues(new Uint8Array(10));
    return core.sealEnvelope(bytes(rawContent(payload)), bytes(rawContent(key ?? '')), random, optionsJson(settings));
  });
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
