import type {
  ConversationOptions,
  Format,
  RecordDetails,
  RecordOptions,
  Report,
  SearchDetails,
  SearchOptions,
} from '../generated/types.js';
import { type Check, call, optionsJson } from './call.js';
import { type Conversation, withTranscript } from './conversation.js';
import type { Content, Input } from './input.js';
import { withFiles } from './needs.js';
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

export interface CheckRecordOptions extends Pick<RecordOptions, 'interactive'>, ConversationOptions, Stored {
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

function run(input: Input, options: Partial<SaveRecordOptions> & { format?: Format }, saves: boolean): Promise<never> {
  const { file, format, files, conversation, conversationFile, context, store, allReplies, root, signal, ...rest } =
    options;
  return call('record', { file, format }, (core, bytes) => {
    const [record, facts, saved] = [
      bytes(input),
      context == null ? undefined : bytes(context),
      store == null ? undefined : bytes(store),
    ];
    const reading = { name: conversationFile ?? '<conversation>', allReplies, root, signal };
    return withTranscript(core, conversation as Conversation, reading, (transcript) =>
      withFiles(core, files, (snapshot) =>
        transcript.checkRecord(record, file?.toString(), facts, saved, snapshot, saves, optionsJson(rest)),
      ),
    );
  });
}

/** Checks that a record quotes words that were said, by the right speaker. Nothing is saved. */
export const checkRecord: Check<Input, CheckRecordOptions, RecordReport> = (
  input: Input,
  options?: CheckRecordOptions & { format?: Format },
) => run(input, options ?? {}, false);

/** Checks a record. Unless it is refused, `store` is the text with which to replace the store. */
export async function saveRecord(
  input: Input,
  options: SaveRecordOptions,
): Promise<{ report: RecordReport; store: string | null }> {
  const given = { ...options, now: options?.now ?? new Date(), format: undefined };
  const { store = null, ...report }: RecordReport & { store?: string | null } = await run(input, given, true);
  return { report, store };
}

/** Finds the saved records that have every word of the query. */
export const searchRecords: Check<string, SearchRecordsOptions, SearchReport> = (
  query: string,
  options?: SearchRecordsOptions & { format?: Format },
) => {
  const { format, files, store, ...rest } = options ?? {};
  return call('search', { format }, (core, bytes) => {
    const saved = store == null ? undefined : bytes(store);
    return withFiles(core, files, (snapshot) =>
      core.searchRecords(String(query ?? ''), saved, snapshot, optionsJson(rest)),
    );
  });
};
