// The pane with the state of the check, its report, and the ways to take that away.

import type { Progress } from 'groundcheck';
import { byId, counted, element } from './dom.ts';
import { copy } from './notice.ts';
import type { Result } from './protocol.ts';
import { type Actions, reportView, verdictView } from './report-view.ts';

/** A check that takes longer than this says so, and can be cancelled. */
const SLOW_CHECK_MS = 250;

const status = byId('status', HTMLElement);
const progressBar = byId('progress', HTMLProgressElement);
const format = byId('format', HTMLSelectElement);
const verdict = byId('verdict', HTMLElement);
const pane = byId('report', HTMLElement);
const copyButton = byId('copy', HTMLButtonElement);
const downloadButton = byId('download', HTMLButtonElement);
export const cancelButton = byId('cancel', HTMLButtonElement);
export const inFullButton = byId('in-full', HTMLButtonElement);

let shown: Result | undefined;
let slowTimer: ReturnType<typeof setTimeout> | undefined;

function showStatus(text: string, offer?: HTMLButtonElement): void {
  clearTimeout(slowTimer);
  slowTimer = undefined;
  status.textContent = text;
  for (const button of [cancelButton, inFullButton]) button.hidden = button !== offer;
  progressBar.hidden = offer !== cancelButton;
  // A verdict on other text must not stay up.
  verdict.hidden = offer === cancelButton;
  pane.classList.toggle('stale', offer === cancelButton);
  for (const button of [copyButton, downloadButton]) button.disabled ||= offer === cancelButton;
}

function showOutcome(result: Result | undefined, ...content: HTMLElement[]): void {
  shown = result;
  verdict.replaceChildren(...(result ? [verdictView(result)] : []));
  pane.replaceChildren(...content);
  pane.ariaBusy = 'false';
  for (const button of [copyButton, downloadButton]) button.disabled = !result;
}

export function showWaiting(): void {
  pane.ariaBusy = 'true';
  // Timed from the first edit that has no report yet. Otherwise steady typing would keep the old verdict up.
  slowTimer ??= setTimeout(() => {
    showStatus('Checking', cancelButton);
    progressBar.removeAttribute('value');
  }, SLOW_CHECK_MS);
}

export function showProgress({ phase, configurations, done, total }: Progress): void {
  showStatus(`${phase === 'search' ? 'Searching' : phase}: ${counted(configurations, 'configuration')}`, cancelButton);
  progressBar.value = total > 0 ? done / total : 0;
}

export function showNoReport(why: string, offer?: HTMLButtonElement): void {
  showStatus('Report', offer);
  showOutcome(undefined, element('p', 'note', why));
}

export function showResult(result: Result, wasCutShort: boolean, actions: Actions): void {
  showStatus(wasCutShort ? 'This was a quick check.' : 'Report', wasCutShort ? inFullButton : undefined);
  showOutcome(result, ...reportView(result, actions));
}

function reportText(): string {
  return format.value === 'json' ? `${JSON.stringify(shown?.report, null, 2)}\n` : (shown?.markdown ?? '');
}

copyButton.addEventListener('click', () =>
  copy(reportText(), 'The report is copied.', 'The browser refused to copy. Download the report instead.'),
);
downloadButton.addEventListener('click', () => {
  const href = URL.createObjectURL(new Blob([reportText()]));
  Object.assign(element('a', ''), {
    href,
    download: `groundcheck-report.${format.value === 'json' ? 'json' : 'md'}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
