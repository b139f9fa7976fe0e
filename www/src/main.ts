// Ties the inputs to their report.

import { Checker } from './checker.ts';
import { byId, element } from './dom.ts';
import { choose, contractsIn, droppedIn, textOf } from './dropped.ts';
import { Editor } from './editor.ts';
import { EXAMPLES, example, exampleNameOf, withoutExample } from './examples.ts';
import { extraInputsView, withShownInputs } from './extra-inputs.ts';
import { shownFindings } from './findings.ts';
import { copy, showNotice } from './notice.ts';
import type { Result } from './protocol.ts';
import { cancelButton, inFullButton, showNoReport, showProgress, showResult, showWaiting } from './results.ts';
import {
  EXTRA_INPUTS,
  isRevision,
  KINDS,
  type Kind,
  type PrivateState,
  type SavedState,
  stateFrom,
  withoutReplaced,
} from './saved-state.ts';
import { fragmentOf, loadState, saveState, stateInFragment } from './storage.ts';
import { offerThemes } from './theme.ts';

/** A check on a keystroke searches this many configurations, and offers the full search if there are more. */
const QUICK_STATES = 100_000;

const examples = byId('examples', HTMLSelectElement);
const kinds = byId('kind', HTMLSelectElement);
const extraInputs = byId('extra-inputs', HTMLElement);
const detectedOption = new Option('Detected', 'auto');
const userStateOption = new Option('Your work');

const state: SavedState = stateFrom({});
const privateState: PrivateState = { key: '', root: '', dropped: {} };
/** The last state that was not an example. Looking at an example does not replace it, here or in the storage. */
let userState: SavedState | undefined;
let isQuick = true;
let wasSaved = true;
/** The checker whose extra inputs are shown. */
let panelsKind: Kind | undefined;

const checker = new Checker({ progress: showProgress, result: onResult, error: showNoReport });
const editor = new Editor(byId('editor', HTMLElement), (text, isWhole) => {
  if (isWhole && !isRevision(state.text, text)) Object.assign(state, withoutExample(state), { name: '' });
  const isUndone = exampleNameOf(state) !== '' && text === userState?.text;
  Object.assign(state, isUndone ? stateFrom(userState) : { text });
  if (isWhole || isUndone) renderPanels();
  onEdit();
});

function check(maxStates?: number): void {
  isQuick = maxStates !== undefined;
  examples.value = exampleNameOf(state);
  userStateOption.hidden = userStateOption.disabled = !userState || examples.value === '';
  kinds.value = state.kind;
  if (state.text.trim() === '') {
    checker.forget();
    showNoReport('Paste something to check, or choose an example.');
    return;
  }
  showWaiting();
  checker.check(state, privateState, maxStates);
}

function onEdit(): void {
  const kept = withoutReplaced(state, privateState);
  if (exampleNameOf(kept) === '') userState = kept;
  check(QUICK_STATES);
  // The share link leaves the address bar, or a reload would bring its state back.
  if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  const isSaved = saveState(userState ?? kept);
  if (wasSaved && !isSaved) showNotice('The browser will not store this, so it will be gone after a reload.');
  wasSaved = isSaved;
}

function onPanelsChange(): void {
  const focused = document.activeElement?.closest<HTMLElement>('.extra-input')?.dataset.extraInput;
  renderPanels();
  extraInputs
    .querySelector(`[data-extra-input="${focused}"]`)
    ?.querySelector<HTMLElement>('input, textarea, button')
    ?.focus();
  onEdit();
}

function renderPanels(): void {
  extraInputs.replaceChildren(
    ...(panelsKind ? extraInputsView(panelsKind, { state, privateState, onEdit, onPanelsChange }) : []),
  );
}

function checkAs(kind: SavedState['kind']): void {
  state.kind = kind;
  onEdit();
}

function onResult(result: Result): void {
  const { report, detected, file } = result;
  detectedOption.text = `${detected === 'unknown' ? 'Nothing known' : KINDS[detected]} (detected)`;
  if (report.kind !== 'unknown' && report.kind !== panelsKind) {
    panelsKind = report.kind;
    renderPanels();
  }
  editor.underline(shownFindings(result).filter(({ location }) => location?.file === file));
  const isCut = report.findings.some(({ evidence }) => evidence.limit === 'maxStates' || evidence.limit === 'effort');
  showResult(result, isQuick && isCut && report.kind === 'fsm', {
    file,
    goTo: (location) => editor.select(location),
    checkAs,
  });
}

function show(next: SavedState): void {
  Object.assign(state, next);
  editor.set(state.text);
  renderPanels();
}

/** Shows another state, without the key and the dropped files that belonged to the last one. */
function startAfresh(next: SavedState): void {
  Object.assign(privateState, { key: '', root: '', dropped: {}, folder: undefined });
  show(stateFrom(next));
}

async function open(file: File): Promise<void> {
  const name = [...(privateState.folder?.files ?? [])].find(
    ([, known]) => known?.name === file.name && known.lastModified === file.lastModified,
  )?.[0];
  show({ ...withoutExample(state), text: await textOf(file), name: name ?? file.name, kind: 'auto' });
  onEdit();
}

async function drop(data: DataTransfer, onto: Element): Promise<void> {
  const panel = onto.closest<HTMLElement>('.extra-input')?.dataset.extraInput;
  const extraInput = EXTRA_INPUTS.find((name) => name === panel);
  const dropped = await droppedIn(data);
  if (!dropped) return;
  if (dropped instanceof File) {
    if (extraInput) {
      privateState.dropped[extraInput] = dropped;
    } else if (panel === 'files') {
      const files = new Map(privateState.folder?.files).set(dropped.name, dropped);
      privateState.folder = { name: privateState.folder?.name ?? 'Dropped files', files };
    } else {
      return open(dropped);
    }
  } else if (extraInput === 'contract') {
    state.contract = await contractsIn(dropped);
    privateState.dropped.contract = undefined;
  } else {
    privateState.folder = dropped;
    showNotice(`The files of ${dropped.name} are listed, and will be read as they are needed.`);
  }
  onPanelsChange();
}

/** Opening a link leaves the saved state as it is, until the first edit. */
async function start(): Promise<void> {
  const saved = loadState();
  userState = saved && exampleNameOf(saved) === '' ? saved : undefined;
  startAfresh((await stateInFragment(location.hash).catch((error) => void showNotice(error))) ?? saved ?? example());
  check(QUICK_STATES);
}

async function share(): Promise<void> {
  history.replaceState(null, '', await fragmentOf(withShownInputs(withoutReplaced(state, privateState), panelsKind)));
  const isPartial = privateState.key || privateState.folder || Object.values(privateState.dropped).some(Boolean);
  const without = isPartial ? ' It has neither the key nor any dropped file.' : '';
  await copy(location.href, `The link is copied.${without}`, `The link is in the address bar.${without}`);
}

kinds.append(detectedOption, ...Object.entries(KINDS).map(([kind, name]) => new Option(name, kind)));
kinds.addEventListener('change', () => checkAs(kinds.value as SavedState['kind']));
examples.append(Object.assign(new Option('Examples', ''), { disabled: true }), userStateOption);
for (const [label, group] of Object.entries(EXAMPLES))
  examples.append(
    Object.assign(element('optgroup', '', ...Object.keys(group).map((name) => new Option(name))), { label }),
  );
examples.addEventListener('change', () => {
  startAfresh(userStateOption.selected && userState ? userState : example(examples.value));
  onEdit();
});
byId('open', HTMLButtonElement).addEventListener('click', () =>
  choose('file', ([file]) => file && open(file).catch(showNotice)),
);
byId('share', HTMLButtonElement).addEventListener('click', () => share().catch(showNotice));
inFullButton.addEventListener('click', () => check());
cancelButton.addEventListener('click', () => {
  checker.cancel();
  showNoReport('The check was cancelled.', inFullButton);
  inFullButton.focus();
});
addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
addEventListener('drop', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  drop(event.dataTransfer, event.target instanceof Element ? event.target : document.body).catch(showNotice);
});
addEventListener('hashchange', start);
offerThemes(byId('theme', HTMLButtonElement));
await start();
