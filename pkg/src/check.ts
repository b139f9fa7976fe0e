import type { AnyKindOptions, Format, Report } from '../generated/types.js';
import { type Check, call } from './call.js';
import type { ClaimsReport } from './claims.js';
import type { Conversation } from './conversation.js';
import { type EnvelopeReport, forVerifying, type VerifyEnvelopeOptions } from './envelope.js';
import { type Input, toBytes, Unreadable } from './input.js';
import { withCore } from './instance.js';
import type { ModelReport } from './model.js';
import type { RecordReport } from './record.js';
import type { ReproductionReport } from './reproduction.js';
import type { SessionReport } from './session.js';
import type { Control } from './slices.js';
import type { TraceReport } from './trace.js';
import type { Files } from './workspace.js';

/** The report of whichever checker an input is for. Its `kind` tells which. */
export type CheckReport =
  | ModelReport
  | EnvelopeReport
  | ReproductionReport
  | RecordReport
  | ClaimsReport
  | TraceReport
  | SessionReport
  | (Report & { kind: 'unknown' });

export interface CheckOptions
  extends Control,
    Pick<VerifyEnvelopeOptions, 'contracts' | 'hmacKey' | 'now'>,
    Omit<AnyKindOptions, 'contracts' | 'now'> {
  /** The input's path among `files`. Its ending helps to tell its kind. */
  file?: string;
  /** The project's files. */
  files?: Files;
  /** For a decision record: the messages that it quotes. */
  conversation?: Conversation;
  /** For state machines, also those in a document: the most configurations to search. */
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
export const check: Check<Input, CheckOptions, CheckReport> = (
  input: Input,
  options?: CheckOptions & { format?: Format },
) => {
  const { file, format, files, signal, onProgress, conversation, contracts, hmacKey, now, ...rest } = options ?? {};
  return call('unknown', { file, format, files, signal, onProgress }, (inputs) => ({
    verb: 'check',
    input: inputs.document(input, file),
    conversation: conversation ? inputs.log(conversation) : undefined,
    ...forVerifying(inputs, { contracts, hmacKey, now }, rest),
  }));
};
