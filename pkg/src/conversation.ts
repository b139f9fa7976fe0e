import type { ConversationDetails, ConversationOptions, Format, Report } from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Content, Input } from './input.js';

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

/** Lists the numbered messages that a record may quote. */
export const readConversation: Check<Conversation, ReadConversationOptions, ConversationReport> = (
  input: Conversation,
  options?: ReadConversationOptions & { format?: Format },
) => {
  const { file, format, store, signal, ...rest } = options ?? {};
  return call('conversation', { file, format, signal }, (inputs) => ({
    verb: 'readConversation',
    input: inputs.log(input, file),
    store: inputs.optionalDocument(store),
    options: rest,
  }));
};
