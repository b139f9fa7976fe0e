import type { ConversationDetails, ConversationOptions, Format, Report } from '../generated/types.js';
import { type Check, call } from './call.js';
import { type Content, encode, type Input, toBytes, Unreadable } from './input.js';
import type { Core } from './instance.js';

/** Messages, a print-out or a session log: whole, or as a stream of its bytes. */
export type Conversation = Input | AsyncIterable<Content>;

/** The report that lists a conversation's messages. */
export interface ConversationReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'conversation';
  details: ConversationDetails;
}

export interface ReadConversationOptions extends ConversationOptions {
  /** What locations call the input. Default: `<input>`. */
  file?: string;
  /** The store, which tells which messages are traced. */
  store?: Content | null;
  /** Stops the reading of a stream. */
  signal?: AbortSignal;
}

type Transcript = InstanceType<Core['Transcript']>;

/** The core gets a log in pieces of this size, and keeps only its messages. */
const PIECE = 1 << 20;

/** Lists the numbered messages that a record may quote. */
export const readConversation: Check<Conversation, ReadConversationOptions, ConversationReport> = (
  input: Conversation,
  options?: ReadConversationOptions & { format?: Format },
) => {
  const { file, format, store, allReplies, root, signal, ...unknown } = options ?? {};
  return call('conversation', { file, format, unknown }, (core, bytes) => {
    const reading = { name: file ?? '<input>', allReplies, root, signal };
    return withTranscript(core, input, reading, (transcript) =>
      transcript.messages(store == null ? undefined : bytes(store)),
    );
  });
};

/** @internal */
export async function withTranscript(
  core: Core,
  conversation: Conversation,
  { name, allReplies, root, signal }: ConversationOptions & { name: string; signal?: AbortSignal },
  use: (transcript: Transcript) => string | Promise<string>,
): Promise<string> {
  if (conversation == null)
    throw new Unreadable('there is no conversation', 'Give the messages that the record quotes.');
  const transcript = new core.Transcript(String(name), allReplies === true, root?.toString());
  try {
    const isStream = typeof conversation === 'object' && Symbol.asyncIterator in conversation;
    for await (const part of isStream ? (conversation as AsyncIterable<Content>) : [conversation]) {
      signal?.throwIfAborted();
      for (const piece of pieces(part)) transcript.push(piece);
    }
    return await use(transcript);
  } finally {
    transcript.free();
  }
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
