// The findings for an open document, with all open documents as they are in the editor.

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Diagnostic, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Finding, Location, StoryStep } from '../../generated/types.js';
import { reportsOf } from '../command/run.ts';
import { stepSummary, storyOf } from '../story.ts';

/** A check on a keystroke searches this many configurations. */
const QUICK_STATES = 100_000;
/** A longer run is left out of a message. */
const MAX_STEPS = 20;
const CHECKED = ['.md', '.markdown', '.mdx', '.mmd', '.mermaid', '.json', '.jsonl', '.yaml', '.yml'];
const SEVERITIES = { error: 1, warning: 2, info: 3 } as const;

/** With the links in its folder resolved, as the command has it. Nothing for one that is not on this machine. */
export function pathOf(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri);
    return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
  } catch {
    return undefined;
  }
}

/** An editor counts a byte order mark as a character, and a finding does not. */
function afterMark(location: Location): Location {
  const { line, column, endLine, endColumn } = location;
  return { ...location, column: column + Number(line === 1), endColumn: endColumn + Number(endLine === 1) };
}

/** A finding in a document that starts with a byte order mark, with its own place and those of its fixes shifted. */
function findingAfterMark(finding: Finding, location: Location): Finding {
  const fixes = (finding.fixes ?? []).map((fix) => ({
    ...fix,
    edits: fix.edits.map((edit) => ({ ...edit, location: afterMark(edit.location) })),
  }));
  return { ...finding, location: afterMark(location), fixes };
}

/** Both count UTF-16 units. */
export function rangeOf({ line, column, endLine, endColumn }: Location): Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

export function isCheckable(document: TextDocument): boolean {
  const isKnown =
    CHECKED.includes(extname(document.uri).toLowerCase()) ||
    ['markdown', 'mermaid', 'json'].includes(document.languageId);
  return isKnown || document.getText().includes('createMachine');
}

/** `folders` are those that the editor has open. */
export async function findingsIn(document: TextDocument, open: TextDocument[], folders: string[]): Promise<Finding[]> {
  const path = pathOf(document.uri);
  const holders = folders.filter((folder) => !path || path.startsWith(folder + sep));
  const folder = holders.sort((one, other) => other.length - one.length)[0] ?? dirname(path ?? '');
  const unsaved = new Map(
    open.flatMap((known) => [pathOf(known.uri)].flatMap((at) => (at ? [[at, known.getText()] as const] : []))),
  );
  const [result] = await reportsOf(['check', path ?? '-', `--max-states=${QUICK_STATES}`], {
    folder,
    input: document.getText(),
    unsaved,
  });
  const findings = result?.outline.findings.flatMap((index) => result.report.findings[index] ?? []) ?? [];
  // A fault elsewhere that stops the check, as in the settings, is shown at the top. Its fixes are for that file.
  const top = { file: '', line: 1, column: 1, endLine: 1, endColumn: 1 };
  return findings.flatMap((finding) => {
    const { location, severity, message } = finding;
    if (location?.file === (path ?? '<stdin>'))
      return [document.getText().startsWith('\ufeff') ? findingAfterMark(finding, location) : finding];
    return location && severity === 'error'
      ? [{ ...finding, message: `${location.file}:${location.line}: ${message}`, location: top, fixes: [] }]
      : [];
  });
}

/** A system's run has a line for each step. */
function runText(finding: Finding): string {
  const [path, story] = [finding.path ?? [], storyOf(finding)];
  if (!story) {
    const fits = path.length > 0 && path.length <= MAX_STEPS;
    return fits ? `\nShortest run: ${path.map(({ event, to }) => event || `(to ${to})`).join(', ')}` : '';
  }
  const { steps, loopSteps } = story;
  if (steps.length + loopSteps.length > MAX_STEPS) return '';
  const part = (title: string, told: StoryStep[]): string =>
    told.length > 0 ? `\n${title}${told.map((step) => `\n  ${stepSummary(step)}`).join('')}` : '';
  return part('Shortest run:', steps) + part(steps.length > 0 ? 'Then, for ever:' : 'For ever:', loopSteps);
}

export function diagnosticOf(finding: Finding): Diagnostic[] {
  const { code, severity, message, help, location } = finding;
  return location
    ? [
        {
          range: rangeOf(location),
          severity: SEVERITIES[severity],
          code,
          source: 'groundcheck',
          message: `${message}. ${help}${runText(finding)}`,
        },
      ]
    : [];
}
