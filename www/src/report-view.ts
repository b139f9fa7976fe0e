// A report as elements: the verdict, the checker's view, and the findings.

import type { Finding, Location, Routine, Verdict } from 'groundcheck';
import { badge, button, type Child, counted, element, firstOf, prose, type Tone } from './dom.ts';
import { hasRun, shownFindings } from './findings.ts';
import type { Result } from './protocol.ts';
import type { Kind } from './saved-state.ts';
import { claimsView } from './views/claims.ts';
import { envelopeView } from './views/envelope.ts';
import { gateView } from './views/gate.ts';
import { machineView } from './views/machine.ts';
import { recordView } from './views/record.ts';
import { reproductionView } from './views/reproduction.ts';
import { traceView } from './views/trace.ts';

export interface Actions {
  /** What locations call the editor's text. */
  file: string;
  goTo(location: Location): void;
  checkAs(kind: Kind): void;
}

export interface DetailsView {
  parts: Child[];
  /** Steps through a finding's run. */
  showRun?(finding: Finding): void;
}

const TONES: Record<Verdict, Tone> = { pass: 'pass', fail: 'error', invalid: 'error', inconclusive: 'open' };

/** The verdict, with the most severe finding, which a tall view would otherwise push out of sight. */
export function verdictView({ report: { verdict, findings }, outline }: Result): HTMLElement {
  const first = verdict === 'pass' ? undefined : findings[outline.findings[0] ?? -1];
  return element(
    'div',
    `verdict ${TONES[verdict]}`,
    element('p', '', badge(TONES[verdict], verdict), element('span', 'summary', ...prose(outline.summary))),
    first && element('p', 'headline', ...prose(first.message)),
  );
}

function detailsViewOf(result: Result, actions: Actions): DetailsView {
  const { report } = result;
  if (report.kind === 'fsm') return machineView(result);
  if (report.verdict === 'invalid' || report.kind === 'unknown' || report.kind === 'session') return { parts: [] };
  if (report.kind === 'claims') return { parts: claimsView(report.details, result.text, actions) };
  if (report.kind === 'record') return { parts: recordView(report, result) };
  if (report.kind === 'gate') return { parts: gateView(report.details) };
  if (report.kind === 'envelope') return { parts: envelopeView(report.details) };
  return { parts: report.kind === 'trace' ? traceView(report.details) : reproductionView(report.details) };
}

export function reportView(result: Result, actions: Actions): HTMLElement[] {
  const { report, outline } = result;
  const { parts, showRun } = detailsViewOf(result, actions);
  const [findings, more] = firstOf(shownFindings(result), (finding) => findingView(finding, actions, showRun));
  const listed = [
    ...findings,
    more,
    ...outline.routine.map((routine) => routineView(routine, actions)),
    ...outline.notes.map((note) => element('p', 'note', ...prose(note))),
  ];
  const views = [
    parts.some(Boolean) && element('div', `view ${report.kind}`, ...parts),
    listed.some(Boolean) && element('div', 'findings', element('h2', '', 'Findings'), ...listed),
  ];
  // What is still to be given comes first, since the checker's view has little to show without it.
  const isBrief = report.kind !== 'fsm' && report.kind !== 'claims' && report.verdict === 'inconclusive';
  return (isBrief ? views.reverse() : views).filter((view) => view !== false);
}

function findingView(finding: Finding, actions: Actions, showRun: DetailsView['showRun']): HTMLElement {
  const { severity, code, message, help, location, path = [] } = finding;
  const card = element(
    'article',
    `finding ${severity}`,
    element('h3', '', badge(severity, severity === 'info' ? 'note' : severity), element('span', 'code', code)),
    element(
      'p',
      'row',
      showRun &&
        hasRun(finding) &&
        button(`Show the run${path.length > 0 ? `, ${counted(path.length, 'step')}` : ''}`, () => showRun(finding)),
      placeView(location, actions),
    ),
    element('p', 'message', ...prose(message)),
    element('p', 'help', ...prose(help)),
  );
  card.addEventListener('click', ({ target }) => {
    const isPlainClick = !(target as Element).closest('button') && getSelection()?.isCollapsed;
    if (isPlainClick && location?.file === actions.file) actions.goTo(location);
  });
  return card;
}

function placeView(location: Location | undefined, { file, goTo }: Actions): Child {
  if (location?.file !== file) return location && element('span', 'hint', `${location.file}, line ${location.line}`);
  return Object.assign(
    button(`Line ${location.line}`, () => goTo(location)),
    { className: 'place' },
  );
}

function routineView({ code, headline, lines }: Routine, actions: Actions): HTMLElement {
  const items = lines.map(({ text, location }) => element('li', '', ...prose(text), ' ', placeView(location, actions)));
  const summary = element('summary', '', element('span', 'code', code), ' ', ...prose(headline));
  return element('details', 'routine', summary, element('ul', '', ...items));
}
