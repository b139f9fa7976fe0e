// Reports cut down to what an agent needs, a page at a time.

import type { Finding, Outline, Report, Step, StoryStep } from '../../generated/types.js';
import { stepText, storyOf } from '../story.ts';

export interface Page {
  offset: number;
  limit: number;
}

const VERDICTS = ['invalid', 'fail', 'inconclusive', 'pass'];
/** Of a longer run, only the end is given. */
const MAX_STEPS = 20;
/** A page of long items ends sooner than its limit. */
const MAX_PAGE_CHARS = 20_000;

function runText(steps: Step[] | undefined): string | undefined {
  const shown = steps?.slice(-MAX_STEPS) ?? [];
  const values = Object.entries(shown.at(-1)?.vars ?? {}).map(([name, value]) => `${name}=${value}`);
  const arrows = shown.map(({ event, to }) => ` -${event}-> ${to}`).join('');
  return (
    shown[0] &&
    `${steps?.length === shown.length ? '' : '… '}${shown[0].from}${arrows}${values.length > 0 ? ` (${values.join(', ')})` : ''}`
  );
}

function storyText(steps: StoryStep[]): string | undefined {
  if (steps.length === 0) return undefined;
  return `${steps.length > MAX_STEPS ? '… ' : ''}${steps.slice(-MAX_STEPS).map(stepText).join('; ')}`;
}

function brief(finding: Finding, file?: string): object {
  const { code, severity, message, help, location, path, evidence } = finding;
  const story = storyOf(finding);
  return {
    code,
    severity,
    at: location ? `${location.file}:${location.line}` : file,
    message,
    help,
    run: story ? storyText(story.steps) : runText(path),
    loop: story ? storyText(story.loopSteps) : runText(evidence.loop as Step[] | undefined),
  };
}

function notesOf({ routine, notes }: Outline): string[] {
  return [...routine.map(({ code, headline }) => `${code}: ${headline}`), ...notes];
}

/** Among several files, each that has a finding gives its summary, and says what it leaves out. */
function notesByFile({ report, outline }: { report: Report; outline: Outline }): string[] {
  if (report.findings.length === 0) return [];
  return [`${report.verdict}, ${outline.summary}`, ...notesOf(outline)].map((note) => `${report.file}: ${note}`);
}

/** All lists are paged together. `nextOffset` is there as long as any has more. */
export function compact(
  results: { report: Report; outline: Outline }[],
  keys: string[],
  { offset, limit }: Page,
): Record<string, unknown> {
  const [only] = results.length === 1 ? results : [];
  const whole: Record<string, unknown> = {
    verdict: VERDICTS.find((verdict) => results.some(({ report }) => report.verdict === verdict)),
    summary: only?.outline.summary ?? `${results.length} files`,
    ...Object.fromEntries(keys.map((key) => [key, only?.report.details[key] ?? undefined])),
    findings: results.flatMap(({ report, outline }) =>
      outline.findings
        .flatMap((index) => report.findings[index] ?? [])
        .map((finding) => brief(finding, report.file ?? undefined)),
    ),
    notes: only ? [...notesOf(only.outline), ...(only.outline.detail ?? [])] : results.flatMap(notesByFile),
  };
  const lists = Object.values(whole).filter((value) => Array.isArray(value));
  const longest = Math.max(...lists.map(({ length }) => length));
  let end = offset;
  for (let size = 0; end < Math.min(offset + limit, longest) && size < MAX_PAGE_CHARS; end++)
    size += JSON.stringify(lists.map((list) => list[end])).length;
  const page = Object.entries(whole).map(([key, value]) => [
    key,
    Array.isArray(value) && key !== 'ci95' ? value.slice(offset, end) : value,
  ]);
  return { ...Object.fromEntries(page), ...(end < longest && { nextOffset: end, total: longest }) };
}
