import type {
  ConversationOptions,
  Format,
  RecordDetails,
  RecordOptions,
  Report,
  SearchDetails,
  SearchOptions,
} from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Conversation } from './conversation.js';
import type { Content, Input } from './input.js';
import type { Files } from './workspace.js';

/** The report on a record. */
export interface RecordReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'record';
  details: RecordDetails;
}

/** The report on a search. */
export interface SearchReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'search';
  details: SearchDetails;
}

interface Stored {
  /** The content of `.groundcheck/records.jsonl`. Default: that file among `files`, if it is there. */
  store?: Content | null;
  /** The working tree. */
  files?: Files;
}

export interface CheckRecordOptions
  extends Pick<RecordOptions, 'interactive'>,
    ConversationOptions,
    Stored,
    Omit<RecordOptions, 'interactive' | 'now' | 'through' | keyof ConversationOptions> {
  /** What the record quotes. */
  conversation: Conversation;
  /** Further facts, such as the session's id, its edits, or the `details.context` of an earlier check. */
  context?: Input;
  /** What locations call the record. Default: `<input>`. */
  file?: string;
  /** What they call the conversation. Default: `<conversation>`. */
  conversationFile?: string;
  /** Stops the reading of a stream. */
  signal?: AbortSignal;
}

export interface SaveRecordOptions extends CheckRecordOptions, Pick<RecordOptions, 'through'> {
  /** Default: the clock's time. */
  now?: string | Date;
}

export interface SearchRecordsOptions extends SearchOptions, Stored {}

function checkOrSave(
  verb: 'checkRecord' | 'saveRecord',
  input: Input,
  options: Partial<SaveRecordOptions> & { format?: Format },
): Promise<never> {
  const { file, format, files, signal, conversation, conversationFile, context, store, ...rest } = options;
  return call('record', { file, format, files, signal }, (inputs) => ({
    verb,
    input: inputs.document(input, file),
    conversation: inputs.log(conversation, conversationFile),
    context: inputs.optionalDocument(context),
    store: inputs.optionalDocument(store),
    options: rest,
  }));
}

/** Checks that a record quotes words that were said, by the right speaker. Nothing is saved. */
export const checkRecord: Check<Input, CheckRecordOptions, RecordReport> = (
  input: Input,
  options?: CheckRecordOptions & { format?: Format },
) => checkOrSave('checkRecord', input, options ?? {});

/** Checks a record. Unless it is refused, `store` is the text with which to replace the store. */
export async function saveRecord(
  input: Input,
  options: SaveRecordOptions,
): Promise<{ report: RecordReport; store: string | null }> {
  const given = { ...options, now: options?.now ?? new Date(), format: undefined };
  const { store = null, ...report }: RecordReport & { store?: string | null } = await checkOrSave(
    'saveRecord',
    input,
    given,
  );
  return { report, store };
}

/** Finds the saved records that have every word of the query. */
export const searchRecords: Check<string, SearchRecordsOptions, SearchReport> = (
  query: string,
  options?: SearchRecordsOptions & { format?: Format },
) => {
  const { format, files, store, ...rest } = options ?? {};
  return call('search', { format, files }, (inputs) => ({
    verb: 'searchRecords',
    query: String(query ?? ''),
    store: inputs.optionalDocument(store),
    options: rest,
  }));
};
