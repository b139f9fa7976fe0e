import type { Format, ReplayDetails, ReplayOptions, Report } from '../generated/types.js';
import { call } from './call.js';
import { type Content, type Input, isContent, Unreadable } from './input.js';
import type { Control } from './slices.js';

/** JSON lines or CSV: whole, or in pieces that may be cut anywhere. An object in place of a piece is one JSON line. */
export type EventLog = Content | AsyncIterable<Content | object> | Iterable<Content | object>;

/** The report on an event log. */
export interface ReplayReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'replay';
  details: ReplayDetails;
}

export interface ReplayLogOptions extends ReplayOptions, Control {
  /** What locations call the model. Default: `<input>`. */
  file?: string;
  /** What locations call the log. Default: `<log>`. */
  logFile?: string;
}

/** It gives its report, or with `format` Markdown text or SARIF. */
export interface ReplayLog {
  (model: Input, log: EventLog, options?: ReplayLogOptions & { format?: 'json' }): Promise<ReplayReport>;
  (model: Input, log: EventLog, options: ReplayLogOptions & { format: 'markdown' }): Promise<string>;
  (model: Input, log: EventLog, options: ReplayLogOptions & { format: 'sarif' }): Promise<Record<string, unknown>>;
}

/** Objects go to the core in pieces of about this many characters, since each piece has a cost of its own. */
const PIECE_LENGTH = 1 << 16;

/**
 * Holds an event log of any size against a state machine, and finds the first line of each instance that the machine
 * does not allow. `onProgress` has the lines so far as `done`. It rejects if the stream does.
 */
export const replayLog: ReplayLog = (model: Input, log: EventLog, options?: ReplayLogOptions & { format?: Format }) => {
  const { signal, onProgress, file, logFile, format, ...settings } = options ?? {};
  return call('replay', { file: logFile, format, signal, onProgress }, (inputs) => ({
    verb: 'replayLog',
    input: inputs.document(model, file),
    log: inputs.log(isContent(log) ? log : piecesOf(iterable(log)), logFile),
    options: settings,
  }));
};

function iterable(log: unknown): AsyncIterable<unknown> {
  if (typeof log === 'object' && log !== null && (Symbol.asyncIterator in log || Symbol.iterator in log))
    return log as AsyncIterable<unknown>;
  throw new Unreadable('there is no event log', 'Give its text, its bytes, or a stream of them.');
}

async function* piecesOf(log: AsyncIterable<unknown>): AsyncGenerator<Content> {
  let text = '';
  for await (const part of log) {
    if (typeof part === 'string') {
      text += part;
      // Half of a surrogate pair waits for the other.
      const end = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.length - 1 : text.length;
      yield text.slice(0, end);
      text = text.slice(end);
    } else if (isContent(part)) {
      yield* [text, part];
      text = '';
    } else {
      text += `${JSON.stringify(part, (_, value) => (typeof value === 'bigint' ? String(value) : value))}\n`;
      if (text.length < PIECE_LENGTH) continue;
      yield text;
      text = '';
    }
  }
  yield text;
}
