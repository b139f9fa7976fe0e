import type { Format, GateDetails, GateOptions, Report, ToolCall } from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Content } from './input.js';
import type { SessionLog } from './session.js';
import type { Files } from './workspace.js';

/** The report on an agent's call. `details.decision` says what is to become of it. */
export interface GateReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'gate';
  details: GateDetails;
}

export interface CheckToolCallOptions extends Omit<GateOptions, 'now'> {
  /** The project's files, with its `.groundcheck` folder if it has one. */
  files?: Files;
  /** Default: the clock's time. */
  now?: string | Date;
  /** The log of the agent that makes the call, against which its answer or its pull request is held. */
  session?: SessionLog;
}

/** Decides, as the hook does, whether an agent's tool call or its final answer may go through. */
export const checkToolCall: Check<ToolCall | Content, CheckToolCallOptions, GateReport> = (
  toolCall: ToolCall | Content,
  options?: CheckToolCallOptions & { format?: Format },
) => {
  const { format, files, now, session, ...rest } = options ?? {};
  return call('gate', { format, files }, (inputs) => ({
    verb: 'checkToolCall',
    input: inputs.document(toolCall),
    session: inputs.optionalSessionLog(session),
    options: { ...rest, now: now ?? new Date() },
  }));
};
