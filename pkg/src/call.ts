// What all checks do on the way into the core and back.

import type { Format, Kind } from '../generated/types.js';
import { toBytes, Unreadable } from './input.js';
import { type Core, withCore } from './instance.js';

/** A check: it gives its report, or with `format` Markdown text or another tool's JSON. */
export interface Check<In, Options, Result, OtherFormat extends Format = never> {
  (input: In, options?: Options & { format?: 'json' }): Promise<Result>;
  (input: In, options: Options & { format: 'markdown' }): Promise<string>;
  (input: In, options: Options & { format: 'sarif' | OtherFormat }): Promise<Record<string, unknown>>;
}

/**
 * Runs `check`, which gives a report as JSON. If `bytes` cannot convert an input, the report says so.
 * `unknown` has the options that are left over, for a check that passes none on to the core.
 * @internal
 */
export async function call(
  kind: Kind,
  { file, format, unknown = {} }: { file?: string; format?: Format; unknown?: object },
  check: (core: Core, bytes: (input: unknown) => Uint8Array) => string | Promise<string>,
): Promise<never> {
  const [stray] = Object.keys(unknown);
  const written = await withCore(async (core) => {
    let report: string;
    try {
      report =
        stray === undefined
          ? await check(core, (input) => toBytes(input, core.maxInputBytes()))
          : core.unknownOption(JSON.stringify(kind), stray);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      report = core.unreadable(JSON.stringify(kind), error.message, error.help);
    }
    return format && format !== 'json' ? core.formatReport(report, JSON.stringify(format), file) : report;
  });
  // Which overload of `Check` this is depends on `format`, which the types cannot follow.
  return (format === 'markdown' ? written : JSON.parse(written)) as never;
}

/**
 * `null` is "not given", and `Infinity` is "no limit". The core judges the rest.
 * @internal
 */
export function optionsJson(options: object): string {
  const plain: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(options)) {
    if (value === Number.POSITIVE_INFINITY) plain[key] = Number.MAX_SAFE_INTEGER;
    else if (value != null) plain[key] = typeof value === 'bigint' ? Number(value) : value;
  }
  return JSON.stringify(plain);
}
