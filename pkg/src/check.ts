import type { Format, Report } from '../generated/types.js';
import { type Check, call } from './call.js';
import { type ClaimsReport, checkClaims } from './claims.js';
import type { Conversation } from './conversation.js';
import { type EnvelopeReport, type VerifyEnvelopeOptions, verifyEnvelope } from './envelope.js';
import { type Input, toBytes, Unreadable } from './input.js';
import { withCore } from './instance.js';
import { checkModel, type ModelReport } from './model.js';
import { checkRecord, type RecordReport } from './record.js';
import { checkReproduction, type ReproductionReport } from './reproduction.js';
import type { Control } from './slices.js';
import { auditTrace, type TraceReport } from './trace.js';
import type { Files } from './workspace.js';

/** The report of whichever checker an input is for. Its `kind` tells which. */
export type CheckReport =
  | ModelReport
  | EnvelopeReport
  | ReproductionReport
  | RecordReport
  | ClaimsReport
  | TraceReport
  | (Report & { kind: 'unknown' });

export interface CheckOptions extends Control, Pick<VerifyEnvelopeOptions, 'contracts' | 'hmacKey' | 'now'> {
  /** The input's path among `files`. Its ending helps to tell its kind. */
  file?: string;
  /** The project's files. */
  files?: Files;
  /** For a decision record: the messages that it quotes. */
  conversation?: Conversation;
  /** For a state machine: the most configurations to search. */
  maxStates?: number;
}

/** The kind of check for an input, from its content and else the ending of `file`. */
export function detect(input: Input, { file }: { file?: string } = {}): Promise<CheckReport['kind']> {
  return withCore((core) => {
    try {
      return core.detect(toBytes(input, core.maxInputBytes()), file?.toString()) as CheckReport['kind'];
    } catch (error) {
      if (error instanceof Unreadable) return 'unknown';
      throw error;
    }
  });
}

/** Finds out what kind of input it is, and runs that checker with its default options. */
export const check: Check<Input, CheckOptions, CheckReport> = async (
  input: Input,
  options?: CheckOptions & { format?: Format },
): Promise<never> => {
  const { file, format, files, conversation, contracts, hmacKey, now, maxStates, signal, onProgress, ...unknown } =
    options ?? {};
  const kind = await detect(input, { file });
  // The checker reports an option that none of them has. Which overload this is depends on `format`, as in `call`.
  const common = { file, format: format as 'json', ...unknown };
  if (kind === 'fsm') return checkModel(input, { ...common, maxStates, signal, onProgress }) as never;
  if (kind === 'envelope') return verifyEnvelope(input, { ...common, files, contracts, hmacKey, now }) as never;
  if (kind === 'repro') return checkReproduction(input, common) as never;
  if (kind === 'claims') return checkClaims(input as string, { ...common, files }) as never;
  if (kind === 'trace') return auditTrace(input as string, { ...common, files }) as never;
  if (kind === 'record' && conversation) return checkRecord(input, { ...common, files, conversation, signal }) as never;
  return call(kind, { file, format, unknown }, (core, bytes) => core.notCheckable(bytes(input), file?.toString()));
};
