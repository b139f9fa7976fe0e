// Ties the inputs to their report.

import { Checker } from './checker.ts';
import { byId, element } from './dom.ts';
import { choose, contractsIn, droppedIn, textOf } from './dropped.ts';
import { Editor } from './editor.ts';
import { EXAMPLES, example, nameOf, withoutExample } from './examples.ts';
import { extraInputsView, withShownInputs } from './extra-inputs.ts';
import { shownFindings } from './findings.ts';
import { copy, tell } from './notice.ts';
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
const automatic = new Option('Detected', 'auto');
const wayBack = new Option('Your work');

const state: SavedState = stateFrom({});
const privateState: PrivateState = { key: '', dropped: {} };
/** The last state that was not an example. Looking at an example does not replace it, here or in the storage. */
let yours: SavedState | undefined;
let isQuick = true;
let wasSaved = true;
/** The checker whose extra inputs are shown. */
let arrangedFor: Kind | undefined;

const checker = new Checker({ progress: showProgress, result: onResult, error: showNoReport });
const editor = new Editor(byId('editor', HTMLElement), (text, isWhole) => {
  if (isWhole && !isRevision(state.text, text)) Object.assign(state, withoutExample(state), { name: '' });
  const isUndone = nameOf(state) !== '' && text === yours?.text;
  Object.assign(state, isUndone ? stateFrom(yours) : { text });
  if (isWhole || isUndone) arrange();
  onEdit();
});

function check(maxStates?: number): void {
  isQuick = maxStates !== undefined;
  examples.value = nameOf(state);
  wayBack.hidden = wayBack.disabled = !yours || examples.value === '';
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
  if (nameOf(kept) === '') yours = kept;
  check(QUICK_STATES);
  // Else a reload would bring the link's state back.
  if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  const isSaved = saveState(yours ?? kept);
  if (wasSaved && !isSaved) tell('The browser will not store this, so it will be gone after a reload.');
  wasSaved = isSaved;
}

function onRearrange(): void {
  const focused = document.activeElement?.closest<HTMLElement>('.extra-input')?.dataset.extraInput;
  arrange();
  extraInputs
    .querySelector(`[data-extra-input="${focused}"]`)
    ?.querySelector<HTMLElement>('input, textarea, button')
    ?.focus();
  onEdit();
}

function arrange(): void {
  extraInputs.replaceChildren(
    ...(arrangedFor ? extraInputsView(arrangedFor, { state, privateState, onEdit, onRearrange }) : []),
  );
}

function checkAs(kind: SavedState['kind']): void {
  state.kind = kind;
  onEdit();
}

function onResult(result: Result): void {
  const { report, detected, file } = result;
  automatic.text = `${detected === 'unknown' ? 'Nothing known' : KINDS[detected]} (detected)`;
  if (report.kind !== 'unknown' && report.kind !== arrangedFor) {
    arrangedFor = report.kind;
    arrange();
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
  arrange();
}

/** Shows another state, without the key and the dropped files that belonged to the last one. */
function startAfresh(next: SavedState): void {
  Object.assign(privateState, { key: '', dropped: {}, folder: undefined });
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
  const [panel, dropped] = [onto.closest<HTMLElement>('.extra-input')?.dataset.extraInput, await droppedIn(data)];
  const extraInput = EXTRA_INPUTS.find((name) => name === panel);
  if (!dropped) return;
  if (!(dropped instanceof File) && extraInput === 'contract') {
    [state.contract, privateState.dropped.contract] = [await contractsIn(dropped), undefined];
    return onRearrange();
  }
  if (!(dropped instanceof File)) privateState.folder = dropped;
  else if (extraInput) privateState.dropped[extraInput] = dropped;
  else if (panel === 'files')
    privateState.folder = {
      name: 'Dropped files',
      ...privateState.folder,
      files: new Map(privateState.folder?.files).set(dropped.name, dropped),
    };
  else return open(dropped);
  if (!(dropped instanceof File)) tell(`The files of ${dropped.name} are listed, and will be read as they are needed.`);
  onRearrange();
}

/** Opening a link leaves the saved state as it is, until the first edit. */
async function start(): Promise<void> {
  const saved = loadState();
  yours = saved && nameOf(saved) === '' ? saved : undefined;
  startAfresh((await stateInFragment(location.hash).catch((error) => void tell(error))) ?? saved ?? example());
  check(QUICK_STATES);
}

async function share(): Promise<void> {
  history.replaceState(null, '', await fragmentOf(withShownInputs(withoutReplaced(state, privateState), arrangedFor)));
  const isPartial = privateState.key || privateState.folder || Object.values(privateState.dropped).some(Boolean);
  const without = isPartial ? ' It has neither the key nor any dropped file.' : '';
  await copy(location.href, `The link is copied.${without}`, `The link is in the address bar.${without}`);
}

kinds.append(automatic, ...Object.entries(KINDS).map(([kind, name]) => new Option(name, kind)));
kinds.addEventListener('change', () => checkAs(kinds.value as SavedState['kind']));
examples.append(Object.assign(new Option('Examples', ''), { disabled: true }), wayBack);
for (const [label, group] of Object.entries(EXAMPLES))
  examples.append(
    Object.assign(element('optgroup', '', ...Object.keys(group).map((name) => new Option(name))), { label }),
  );
examples.addEventListener('change', () => {
  startAfresh(wayBack.selected && yours ? yours : example(examples.value));
  onEdit();
});
byId('open', HTMLButtonElement).addEventListener('click', () =>
  choose('file', ([file]) => file && open(file).catch(tell)),
);
byId('share', HTMLButtonElement).addEventListener('click', () => share().catch(tell));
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
  drop(event.dataTransfer, event.target instanceof Element ? event.target : document.body).catch(tell);
});
addEventListener('hashchange', start);
offerThemes(byId('theme', HTMLButtonElement));
await start();
