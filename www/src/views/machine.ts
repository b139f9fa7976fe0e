// A state machine or a system: its diagram with a counter-example, its transitions, and its checks.

import type { CheckStatus, Finding } from 'groundcheck';
import { badge, type Child, element, sideBySide, type Tone } from '../dom.ts';
import { hasRun, shownFindings } from '../findings.ts';
import type { Machine, Result } from '../protocol.ts';
import type { DetailsView } from '../report-view.ts';
import { machinePicture } from './machine-picture.ts';
import { type AnyModel, isSystem } from './model.ts';
import { modelTables } from './model-tables.ts';
import type { Picture, PictureOptions } from './picture.ts';
import { NO_RUN, runOf } from './run.ts';
import { stepper } from './stepper.ts';
import { systemPicture } from './system-picture.ts';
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
      Transitions: () => modelTables(model),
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

function pictureOf(model: AnyModel, options: PictureOptions, stepped?: Finding): Picture {
  const picture = isSystem(model)
    ? systemPicture(model, options, stepped ? runOf(stepped) : NO_RUN)
    : machinePicture(model, options);
  picture.show(NO_RUN, 0);
  return picture;
}

function diagrams(
  { earlier, details: { comparison } }: Machine,
  model: AnyModel,
  findings: Finding[],
  stepped?: Finding,
): Child[] {
  const width = document.getElementById('report')?.clientWidth ?? 600;
  const room: [number, number] = [earlier && width > 560 ? width / 2 : width, DIAGRAM_HEIGHT];
  const ofLater = findings.filter((finding) => !isOfEarlier(finding));
  const after = pictureOf(model, { side: 'later', findings: ofLater, changed: comparison?.added, room }, stepped);
  if (!earlier) return [after.view, stepped && stepper(stepped, model, after.show)];
  const ofEarlier = findings.filter(isOfEarlier);
  const before = pictureOf(
    earlier,
    { side: 'earlier', findings: ofEarlier, changed: comparison?.removed, room },
    stepped,
  );
  return [
    sideBySide(['Before (− marks what goes)', before.view], ['After (+ marks what is new)', after.view]),
    stepped && (isOfEarlier(stepped) ? stepper(stepped, earlier, before.show) : stepper(stepped, model, after.show)),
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
