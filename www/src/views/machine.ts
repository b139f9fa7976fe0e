// A state machine: its diagram with a counter-example, its transitions, and its checks.

import type { CheckStatus, Finding, ModelParts } from 'groundcheck';
import { badge, type Child, element, sideBySide, type Tone, table } from '../dom.ts';
import { hasRun, shownFindings } from '../findings.ts';
import type { Machine, Result } from '../protocol.ts';
import type { DetailsView } from '../report-view.ts';
import { diagram, type Marks } from './diagram.ts';
import { arrowKey, domainText, guardText, type Model, updatesText } from './model.ts';
import { stepper } from './stepper.ts';
import { tabs } from './tabs.ts';

const DIAGRAM_HEIGHT = 440;

/** A finding of check D1 shows a run of the earlier model, and not of the current one. */
const isOfEarlier = ({ code }: Finding): boolean => code.startsWith('D1_');

export function machineView(result: Result): DetailsView {
  const { report, machines } = result;
  if (!machines.some(({ model }) => model)) return { parts: [] };
  const shown = shownFindings(result);
  const positionOf = ({ location }: Finding): number =>
    Math.max(
      machines.findLastIndex(({ line }) => line <= (location?.line ?? 0)),
      0,
    );
  const findingsAt = (position: number, findings: Finding[]): Finding[] =>
    findings.filter((finding) => positionOf(finding) === position);
  const chooser = Object.assign(
    element('select', '', ...machines.map(({ line }) => new Option(`The machine on line ${line}`))),
    { ariaLabel: 'Machine' },
  );
  const holder = element('div', '');
  const show = (position: number, wanted?: Finding): void => {
    const machine = machines[position];
    const model = machine?.model;
    chooser.selectedIndex = position;
    if (!machine || !model) return void holder.replaceChildren(element('p', 'note', 'This machine cannot be read.'));
    const findings = findingsAt(position, shown);
    const views = tabs({
      Diagram: () => diagrams(machine, model, findings, wanted ?? findings.find(hasRun)),
      Transitions: () => tables(model),
      Checks: () => [
        element(
          'ul',
          'checks',
          ...machine.details.checks.map((check) => checkView(check, findingsAt(position, report.findings))),
        ),
      ],
    });
    if (wanted) views.show('Diagram');
    holder.replaceChildren(views.view);
  };
  chooser.addEventListener('change', () => show(chooser.selectedIndex));
  const gravest = shown.find(({ severity }) => severity === 'error');
  show(
    gravest
      ? positionOf(gravest)
      : Math.max(
          machines.findIndex(({ earlier }) => earlier),
          0,
        ),
  );
  const showRun = (finding: Finding): void => {
    show(positionOf(finding), finding);
    holder.querySelector('input')?.focus({ preventScroll: true });
    holder.scrollIntoView({ block: 'nearest' });
  };
  return { parts: [machines.length > 1 && chooser, holder], showRun };
}

function flaggedStates(findings: Finding[]): Marks['flagged'] {
  const marked = findings.toReversed().flatMap(({ severity, evidence: { state, states }, path }) => {
    const names = (states ?? [state ?? path?.at(-1)?.to]) as string[];
    return severity === 'info' ? [] : names.map((name) => [name, severity] as const);
  });
  return new Map(marked);
}

function changes(parts: ModelParts | undefined, sign: '+' | '−'): Marks['changed'] {
  return parts && { keys: new Set([...parts.states, ...parts.transitions.map(arrowKey)]), sign };
}

function diagrams(
  { earlier, details: { comparison } }: Machine,
  model: Model,
  findings: Finding[],
  stepped?: Finding,
): Child[] {
  const width = document.getElementById('report')?.clientWidth ?? 600;
  const room: [number, number] = [earlier && width > 560 ? width / 2 : width, DIAGRAM_HEIGHT];
  const marks = {
    flagged: flaggedStates(findings.filter((finding) => !isOfEarlier(finding))),
    changed: changes(comparison?.added, '+'),
  };
  const after = diagram(model, 'The machine', marks, room);
  const before =
    earlier &&
    diagram(
      earlier,
      'The earlier machine',
      { flagged: flaggedStates(findings.filter(isOfEarlier)), changed: changes(comparison?.removed, '−') },
      room,
    );
  for (const drawn of [before, after]) drawn?.show([], 0);
  const steps =
    stepped &&
    (before && isOfEarlier(stepped) ? stepper(stepped, earlier, before.show) : stepper(stepped, model, after.show));
  return [
    before
      ? sideBySide(['Before (− marks what goes)', before.view], ['After (+ marks what is new)', after.view])
      : after.view,
    steps,
  ];
}

function tables({ transitions, variables = [] }: Model): Child[] {
  return [
    table('Transitions', ['State', 'Event', 'Guard', 'Next state', 'Updates'], transitions, (transition) =>
      [transition.from, transition.event, guardText(transition.guard), transition.to, updatesText(transition)].map(
        (cell) => cell || '–',
      ),
    ),
    variables.length > 0 &&
      table('Variables', ['Name', 'Values', 'At the start'], variables, (variable) => [
        variable.name,
        domainText(variable),
        variable.input ? 'any, afresh at each step' : String(variable.init),
      ]),
  ];
}

function checkView({ id, name, status }: CheckStatus, findings: Finding[]): HTMLElement {
  const hasError = findings.some(({ code, severity }) => code.startsWith(`${id}_`) && severity === 'error');
  const looks: Record<typeof status, [Tone, string]> = {
    pass: ['pass', 'pass'],
    fail: hasError ? ['error', 'error'] : ['warning', 'warning'],
    inconclusive: ['open', 'open'],
    skip: ['info', 'skipped'],
  };
  return element('li', '', element('span', '', element('strong', '', id), ` ${name}`), badge(...looks[status]));
}
