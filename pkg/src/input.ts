// Whatever a caller has, as the bytes that the core reads.

/** Text or bytes. */
export type Content = string | Uint8Array | ArrayBuffer;

/** Text, the bytes of a file, or a parsed document. */
export type Input = Content | object;

/** Why an input could not be handed over. It becomes a report, and never reaches the caller. */
export class Unreadable extends Error {
  readonly help: string;

  constructor(message: string, help = 'Give text, bytes, or an object that JSON can hold.') {
    super(message);
    this.help = help;
  }
}

const encoder = new TextEncoder();

// Node's own encoder takes small results from a pool, which is several times as fast.
export const encode = (text: string): Uint8Array => globalThis.Buffer?.from(text) ?? encoder.encode(text);

// Not `instanceof`, which fails for a buffer from another realm, such as a test runner's sandbox.
const isBuffer = (input: unknown): input is ArrayBuffer =>
  Object.prototype.toString.call(input) === '[object ArrayBuffer]';

export const isContent = (input: unknown): input is Content =>
  typeof input === 'string' || ArrayBuffer.isView(input) || isBuffer(input);

/** What is to be hashed must be text or bytes: an object can be written in many ways. */
export function rawContent(content: unknown): unknown {
  if (isContent(content)) return content;
  throw new Unreadable('a document, a payload, a key or a file is neither text nor bytes', 'Give it as it is stored.');
}

/** One byte past `limit` is enough for the core to refuse an input, so no more is copied into it. */
export function toBytes(input: unknown, limit: number): Uint8Array {
  if (typeof input === 'string') return toBytes(encode(input.slice(0, limit + 1)), limit);
  if (input instanceof Uint8Array && input.length <= limit) return input;
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, Math.min(input.byteLength, limit + 1));
  if (isBuffer(input)) return toBytes(new Uint8Array(input), limit);
  if (typeof input !== 'object' || input === null) {
    throw new Unreadable(`the input is ${input === null || input === undefined ? input : `a ${typeof input}`}`);
  }
  if (input instanceof Promise) throw new Unreadable('the input is a promise', 'Await it first.');
  try {
    // Indented, so that a finding's line says something to a caller who prints the object in the same way.
    return toBytes(JSON.stringify(input, null, 2), limit);
  } catch (error) {
    throw new Unreadable(`the input cannot be written as JSON: ${String(error).split('\n')[0]}`);
  }
}
