// The one way into the core. Every function of the package words a request, and gives it to `call`.

import type { AnyRequest, Format, Kind, Report } from '../generated/types.js';
import { Unreadable } from './input.js';
import { withCore } from './instance.js';
import { listingOf, provide, provideIfFew } from './listing.js';
import { RequestInputs } from './request-inputs.js';
import { type Control, runInSlices } from './slices.js';
import { type Files, Workspace } from './workspace.js';

/** A check: it gives its report, or with `format` Markdown text or another tool's JSON. */
export interface Check<In, Options, Result, OtherFormat extends Format = never> {
  (input: In, options?: Options & { format?: 'json' }): Promise<Result>;
  (input: In, options: Options & { format: 'markdown' }): Promise<string>;
  (input: In, options: Options & { format: 'sarif' | OtherFormat }): Promise<Record<string, unknown>>;
}

export interface RunOptions extends Control {
  /** The project's files, which also have the inputs that are given by `path`. */
  files?: Files;
}

/** Puts a request to the core as it is: no time, key or random bytes are filled in. */
export const run: Check<AnyRequest, RunOptions, Report & { store?: string }> = (
  request: AnyRequest,
  options?: RunOptions & { format?: Format },
) => {
  const { format, files, signal, onProgress, ...unknown } = options ?? {};
  return call('unknown', { format, files, signal, onProgress }, () => {
    // A checker's option that was put here would be lost, and the check could pass without it.
    const [stray] = Object.keys(unknown);
    if (stray !== undefined)
      throw new Unreadable(`\`run\` has no option \`${stray}\``, "Put a checker's options in the request's `options`.");
    return request;
  });
};

/**
 * Runs the request that `word` gives. If an input cannot be handed over, a report of this `kind` says so.
 * `file` is what a format calls the input.
 * @internal
 */
export async function call(
  kind: Kind,
  { file, format, files, signal, onProgress }: RunOptions & { file?: string; format?: Format },
  word: (inputs: RequestInputs) => object,
): Promise<never> {
  const written = await withCore(async (core) => {
    const check = new core.Check();
    const inputs = new RequestInputs(check, core.maxInputBytes());
    let report: string;
    try {
      const request = requestJson(word(inputs));
      const workspace = files && (files instanceof Workspace ? files : new Workspace(files));
      if (workspace) {
        const listing = listingOf(workspace, core);
        check.startWithFiles(request, listing);
        // A workspace that was made for this call is not seen again.
        if (workspace !== files) listing.free();
        provideIfFew(check, workspace, core);
      } else {
        check.start(request);
      }
      const serve = async (): Promise<void> => {
        if (check.needsLog()) await inputs.pushLog();
        for (const path of check.neededFiles()) if (workspace) await provide(check, path, workspace, core);
      };
      report = await runInSlices(check, serve, { signal, onProgress });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      report = core.unreadable(JSON.stringify(kind), error.message, error.help);
    } finally {
      release(check);
      inputs.closeLog();
    }
    return format && format !== 'json' ? core.formatReport(report, JSON.stringify(format), file) : report;
  });
  // Which overload of `Check` this is depends on `format`, which the types cannot follow.
  return (format === 'markdown' ? written : JSON.parse(written)) as never;
}

function release(check: { free(): void }): void {
  try {
    check.free();
  } catch {
    // Only after a trap, which is the error to report. The whole instance is then dropped.
  }
}

const isBeyondJson = (value: unknown): boolean =>
  typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));

/** Among the options, `Infinity` is "no limit". JSON would make `NaN` a `null`, which means "not given". */
function asJsonValue(_key: string, value: unknown): unknown {
  if (!isBeyondJson(value)) return value;
  if (value === Number.POSITIVE_INFINITY) return Number.MAX_SAFE_INTEGER;
  return typeof value === 'bigint' ? Number(value) : String(value);
}

function requestJson(request: { options?: object } | null): string {
  // A replacer makes writing several times as slow, and few requests need it.
  const replacer = Object.values(request?.options ?? {}).some(isBeyondJson) ? asJsonValue : undefined;
  try {
    return JSON.stringify(request ?? null, replacer);
  } catch (error) {
    throw new Unreadable(`the options cannot be written as JSON: ${String(error).split('\n')[0]}`);
  }
}
