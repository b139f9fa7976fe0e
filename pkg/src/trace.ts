import type {
  AppendDetails,
  Format,
  Kind,
  PathsDetails,
  PathsOptions,
  RankDetails,
  RankOptions,
  RepairDetails,
  Report,
  TraceCheckOptions,
  TraceDetails,
} from '../generated/types.js';
import { type Check, call } from './call.js';
import { type Content, type Input, Unreadable } from './input.js';
import type { RequestInputs } from './request-inputs.js';
import type { SessionLog } from './session.js';
import type { Files } from './workspace.js';

type ReportOf<Of extends Kind, Details> = Omit<Report, 'kind' | 'details'> & { kind: Of; details: Details };

/** The report on a trace, from an audit or a resume. */
export type TraceReport = ReportOf<'trace', TraceDetails>;
/** The report on a new record. */
export type AppendReport = ReportOf<'append', AppendDetails>;
/** The report on a repair. */
export type RepairReport = ReportOf<'repair', RepairDetails>;
/** The report that lists the paths through a graph. */
export type PathsReport = ReportOf<'paths', PathsDetails>;
/** The report that ranks lines. */
export type RankReport = ReportOf<'rank', RankDetails>;

export interface TraceOptions extends TraceCheckOptions {
  /** The trace's path among `files`. Default: `<input>`. */
  file?: string;
  /** The project's files. Without those that the trace cites, there is no pass. */
  files?: Files;
  /** The project's folder, for a trace that cites files by absolute paths. */
  root?: string;
}

export interface AuditTraceOptions extends TraceOptions {
  /** Measured coverage, which counts in place of the declared. */
  lcov?: Content;
  /** Measured kill rates, in Stryker's JSON schema. */
  mutationReport?: Input;
  /** The log of the session that wrote the trace, which must show that the strong citations were read. */
  session?: SessionLog;
}

export interface AppendTraceOptions extends TraceOptions {
  /** What to add: an object, or its JSON. */
  record: Input;
}

export interface PlanPathsOptions extends PathsOptions {
  /** What locations call the graph. Default: `<input>`. */
  file?: string;
}

/** The coverage of one test. */
export interface TestRun {
  lcov: Content;
  passed: boolean;
  /** What locations call it. */
  name?: string;
}

type Formatted<Options> = Partial<Options> & { format?: Format };

function aboutTrace(
  verb: string,
  kind: Kind,
  input: Content,
  { file, format, files, ...rest }: Formatted<TraceOptions>,
  furtherInputs?: (inputs: RequestInputs) => object,
): Promise<never> {
  return call(kind, { file, format, files }, (inputs) => ({
    verb,
    input: inputs.content(input, file),
    ...furtherInputs?.(inputs),
    options: rest,
  }));
}

/** Says what is left to do, and which passes a change of the code has voided. */
export const resumeTrace: Check<Content, TraceOptions, TraceReport> = (
  input: Content,
  options?: Formatted<TraceOptions>,
) => aboutTrace('resumeTrace', 'trace', input, options ?? {});

/** Reads each strong citation again, and holds the declared verdict against the one that follows. */
export const auditTrace: Check<Content, AuditTraceOptions, TraceReport> = (
  input: Content,
  options?: Formatted<AuditTraceOptions>,
) => {
  const { lcov, mutationReport, session, ...rest } = options ?? {};
  return aboutTrace('auditTrace', 'trace', input, rest, (inputs) => ({
    lcov: inputs.optionalDocument(lcov),
    mutationReport: inputs.optionalDocument(mutationReport),
    session: inputs.optionalSessionLog(session),
  }));
};

/** Gives the next line of a trace, which may be empty so far. The caller adds `details.text` to its file. */
export const appendTrace: Check<Content, AppendTraceOptions, AppendReport> = (
  input: Content,
  options?: Formatted<AppendTraceOptions>,
) => {
  const { record, ...rest } = options ?? {};
  return aboutTrace('appendTrace', 'append', input, rest, (inputs) => ({ record: inputs.optionalDocument(record) }));
};

/** Gives a damaged or old trace as a new, valid one, in `details.text`. */
export const repairTrace: Check<Content, Pick<TraceOptions, 'file'>, RepairReport> = (
  input: Content,
  options?: Formatted<TraceOptions>,
) => aboutTrace('repairTrace', 'repair', input, options ?? {});

/** Finds the fewest paths that cover a control-flow graph, given as JSON or as a Mermaid flowchart. */
export const planPaths: Check<Input, PlanPathsOptions, PathsReport> = (
  input: Input,
  options?: Formatted<PlanPathsOptions>,
) => {
  const { file, format, ...rest } = options ?? {};
  return call('paths', { file, format }, (inputs) => ({
    verb: 'planPaths',
    input: inputs.document(input, file),
    options: rest,
  }));
};

/** Ranks lines by how much more the failing tests reach them than the passing ones. */
export const rankLines: Check<readonly TestRun[], RankOptions, RankReport> = (
  tests: readonly TestRun[],
  options?: Formatted<RankOptions>,
) => {
  const { format, ...rest } = options ?? {};
  return call('rank', { format }, (inputs) => {
    if (!Array.isArray(tests) || tests.some((test) => typeof test?.passed !== 'boolean'))
      throw new Unreadable('the tests are not a list of `{ lcov, passed }`', 'Give one for each test.');
    const failing: object[] = [];
    const passing: object[] = [];
    for (const [index, { name, lcov, passed }] of tests.entries())
      (passed ? passing : failing).push(inputs.content(lcov, name ?? `<test ${index + 1}>`));
    return { verb: 'rankLines', failing, passing, options: rest };
  });
};
