import type { Format, Report, SessionDetails, SessionOptions } from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Content } from './input.js';
import type { Files } from './workspace.js';

/** A session log of Claude Code or Codex: whole, or as a stream of its bytes. */
export type SessionLog = Content | AsyncIterable<Content>;

/** The report on an agent's answers. `details.claims` says what the log makes of each claim. */
export interface SessionReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'session';
  details: SessionDetails;
}

export interface CheckSessionOptions extends SessionOptions {
  /** What locations call the log. Default: `<input>`. */
  file?: string;
  /** A text to check against the whole log in place of the log's own answers, such as a pull request's body. */
  answer?: Content;
  /** What locations call that text. Default: `<answer>`. */
  answerFile?: string;
  /** The project's files, which tell what `npm test` or `make check` runs. */
  files?: Files;
  /** Stops the reading of a stream. */
  signal?: AbortSignal;
}

/** Holds what an agent said that it did against the tool calls and results in its log. */
export const checkSession: Check<SessionLog, CheckSessionOptions, SessionReport> = (
  log: SessionLog,
  options?: CheckSessionOptions & { format?: Format },
) => {
  const { file, format, files, signal, answer, answerFile, ...rest } = options ?? {};
  return call('session', { file, format, files, signal }, (inputs) => ({
    verb: 'checkSession',
    input: inputs.sessionLog(log, file),
    answer: inputs.optionalContent(answer, answerFile),
    options: rest,
  }));
};
