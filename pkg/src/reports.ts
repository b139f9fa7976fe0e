// What can be done with a report of any kind.

import type { Code, Format, Outline, Report } from '../generated/types.js';
import { withCore } from './instance.js';

/** A report of any checker. */
export interface AnyReport extends Omit<Report, 'details'> {
  details: object;
}

/** Writes a report as text. It rejects with a `TypeError` for what is not a report, or not one of its formats. */
export function formatReport(report: AnyReport, format: Format): Promise<string> {
  return withCore((core) => core.formatReport(JSON.stringify(report ?? null), JSON.stringify(format ?? null)));
}

/** Arranges a report for reading, as the command and the playground do. */
export function outline(report: AnyReport): Promise<Outline> {
  return withCore((core) => JSON.parse(core.outline(JSON.stringify(report ?? null))));
}

/** Describes a finding code, or gives `null` if there is none of that name. */
export function explain(code: string): Promise<Code | null> {
  return withCore((core) => JSON.parse(core.explain(String(code))));
}
