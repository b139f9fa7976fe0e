// What the editor, the list and the views all ask about findings.

import type { Finding } from 'groundcheck';
import type { Result } from './protocol.ts';

/** The findings to show in full, in the outline's order. */
export function shownFindings({ report, outline }: Result): Finding[] {
  return outline.findings.flatMap((index) => report.findings[index] ?? []);
}

export function hasRun({ path, evidence }: Finding): boolean {
  return Boolean(path?.length || evidence.loop);
}
