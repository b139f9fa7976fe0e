// The inputs of one request. Their bytes go to the core beside the JSON, which spares escaping them.

import { type Content, encode, rawContent, toBytes, Unreadable } from './input.js';
import type { Core } from './instance.js';

/** @internal */
export type CoreCheck = InstanceType<Core['Check']>;

/** The core gets a log in pieces of this size, and keeps only what it needs of them. */
const PIECE = 1 << 20;

/**
 * Each method gives what stands for the input in the request.
 * @internal
 */
export class RequestInputs {
  readonly #check: CoreCheck;
  readonly #limit: number;
  #log?: AsyncGenerator<Uint8Array>;

  constructor(check: CoreCheck, limit: number) {
    this.#check = check;
    this.#limit = limit;
  }

  /** Text, bytes or a parsed document. */
  document(input: unknown, name?: string): object {
    return { attachment: this.#check.attach(toBytes(input, this.#limit)), name: name?.toString() };
  }

  /** Text or bytes only, for what is hashed or is not JSON. */
  content(input: unknown, name?: string): object {
    return this.document(rawContent(input), name);
  }

  optionalDocument(input: unknown, name?: string): object | undefined {
    return input == null ? undefined : this.document(input, name);
  }

  optionalDocuments(inputs: unknown, names: unknown): object[] | undefined {
    if (inputs == null && names == null) return undefined;
    if (!Array.isArray(inputs))
      throw new Unreadable('the further inputs are not a list', 'Give a list of them, even if there is only one.');
    const given = names ?? [];
    if (!Array.isArray(given) || given.length > inputs.length)
      throw new Unreadable('the names do not match the further inputs', 'Give a list with one name for each.');
    return Array.from(inputs, (input, index) => this.document(input, given[index]));
  }

  optionalContent(input: unknown, name?: string): object | undefined {
    return input == null ? undefined : this.content(input, name);
  }

  /** A conversation or an event log, which is read only as the core asks for it. A request has at most one. */
  log(conversation: unknown, name?: string): object {
    if (conversation == null)
      throw new Unreadable('there is no conversation', 'Give the messages that the record quotes.');
    this.#log = piecesOf(conversation);
    return { streamed: true, name: name?.toString() };
  }

  sessionLog(log: unknown, name?: string): object {
    if (log == null) throw new Unreadable('there is no session log', 'Give its text, its bytes or a stream of them.');
    return this.log(log, name);
  }

  optionalSessionLog(log: unknown): object | undefined {
    return log == null ? undefined : this.log(log);
  }

  async pushLog(): Promise<void> {
    const next = await this.#log?.next();
    if (next && !next.done) this.#check.pushLog(next.value);
  }

  /** Lets go of a stream that was not read to its end. */
  closeLog(): void {
    // The run is over, so a stream that fails to close has no one to tell.
    this.#log?.return(undefined).catch(() => {});
  }
}

async function* piecesOf(conversation: NonNullable<unknown>): AsyncGenerator<Uint8Array> {
  const isStream = typeof conversation === 'object' && Symbol.asyncIterator in conversation;
  for await (const part of isStream ? (conversation as AsyncIterable<Content>) : [conversation]) yield* pieces(part);
}

function* pieces(part: unknown): Generator<Uint8Array> {
  if (typeof part !== 'string') {
    const bytes = toBytes(part, Number.POSITIVE_INFINITY);
    for (let start = 0; start < bytes.length; start += PIECE) yield bytes.subarray(start, start + PIECE);
    return;
  }
  for (let start = 0, end = 0; start < part.length; start = end) {
    // Not between the halves of a surrogate pair.
    end = start + PIECE + ((part.codePointAt(start + PIECE - 1) ?? 0) > 0xffff ? 1 : 0);
    yield encode(part.slice(start, end));
  }
}
