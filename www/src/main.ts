// Ties the inputs to their report.

import { Checker } from './checker.ts';
import { byId, element } from './dom.ts';
import { choose, contractsIn, droppedIn, textOf } from './dropped.ts';
import { Editor } from './editor.ts';
import { EXAMPLES, example, nameOf, withoutExample } from './examples.ts';
import { shownFindings } from './findings.ts';
import { copy, tell } from './notice.ts';
import type { Result } from './protocol.ts';
import { cancelButton, inFullButton, showNoReport, showProgress, showResult, showWaiting } from './results.ts';
import { secondsView, shownOf } from './seconds.ts';
import { fragmentOf, savedWork, saveWork, workIn } from './storage.ts';
import { offerThemes } from './theme.ts';
import { isRevision, KINDS, type Kind, type Private, SECONDS, type Work, withoutReplaced, workFrom } from './work.ts';

/** A check on a keystroke searches this many configurations, and offers the full search if there are more. */
const QUICK_STATES = 100_000;

const examples = byId('examples', HTMLSelectElement);
const kinds = byId('kind', HTMLSelectElement);
const seconds = byId('seconds', HTMLElement);
const automatic = new Option('Detected', 'auto');
const wayBack = new Option('Your work');

const work: Work = workFrom({});
const own: Private = { key: '', dropped: {} };
/** The last work that was no example. Looking at an example does not replace it, here or in the storage. */
let yours: Work | undefined;
let isQuick = true;
let wasSaved = true;
/** Whose second inputs are on show. */
let arrangedFor: Kind | undefined;

const checker = new Checker({ progress: showProgress, result: onResult, error: showNoReport });
const editor = new Editor(byId('editor', HTMLElement), (text, isWhole) => {
  if (isWhole && !isRevision(work.text, text)) Object.assign(work, withoutExample(work), { name: '' });
  const isUndone = nameOf(work) !== '' && text === yours?.text;
  Object.assign(work, isUndone ? workFrom(yours) : { text });
  if (isWhole || isUndone) arrange();
  onEdit();
});

function check(maxStates?: number): void {
  isQuick = maxStates !== undefined;
  examples.value = nameOf(work);
  wayBack.hidden = wayBack.disabled = !yours || examples.value === '';
  kinds.value = work.kind;
  if (work.text.trim() === '') {
    checker.forget();
    showNoReport('Paste something to check, or choose an example.');
    return;
  }
  showWaiting();
  checker.check(work, own, maxStates);
}

function onEdit(): void {
  const kept = withoutReplaced(work, own);
  if (nameOf(kept) === '') yours = kept;
  check(QUICK_STATES);
  // Else a reload would bring the link's work back.
  if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  const isSaved = saveWork(yours ?? kept);
  if (wasSaved && !isSaved) tell('The browser will not store this, so it will be gone after a reload.');
  wasSaved = isSaved;
}

function onRearrange(): void {
  const focused = document.activeElement?.closest<HTMLElement>('.second')?.dataset.second;
  arrange();
  seconds.querySelector(`[data-second="${focused}"]`)?.querySelector<HTMLElement>('input, textarea, button')?.focus();
  onEdit();
}

function arrange(): void {
  seconds.replaceChildren(...(arrangedFor ? secondsView(arrangedFor, { work, own, onEdit, onRearrange }) : []));
}

function checkAs(kind: Work['kind']): void {
  work.kind = kind;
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

function show(next: Work): void {
  Object.assign(work, next);
  editor.set(work.text);
  arrange();
}

/** Other work must not be held against the key and the files of the last. */
function startAfresh(next: Work): void {
  Object.assign(own, { key: '', dropped: {}, folder: undefined });
  show(workFrom(next));
}

async function open(file: File): Promise<void> {
  const name = [...(own.folder?.files ?? [])].find(
    ([, known]) => known?.name === file.name && known.lastModified === file.lastModified,
  )?.[0];
  show({ ...withoutExample(work), text: await textOf(file), name: name ?? file.name, kind: 'auto' });
  onEdit();
}

async function drop(data: DataTransfer, onto: Element): Promise<void> {
  const [panel, dropped] = [onto.closest<HTMLElement>('.second')?.dataset.second, await droppedIn(data)];
  const second = SECONDS.find((name) => name === panel);
  if (!dropped) return;
  if (!(dropped instanceof File) && second === 'contract') {
    [work.contract, own.dropped.contract] = [await contractsIn(dropped), undefined];
    return onRearrange();
  }
  if (!(dropped instanceof File)) own.folder = dropped;
  else if (second) own.dropped[second] = dropped;
  else if (panel === 'files')
    own.folder = { name: 'Dropped files', ...own.folder, files: new Map(own.folder?.files).set(dropped.name, dropped) };
  else return open(dropped);
  if (!(dropped instanceof File)) tell(`The files of ${dropped.name} are listed, and will be read as they are needed.`);
  onRearrange();
}

/** Opening a link leaves the saved work as it is, until the first edit. */
async function start(): Promise<void> {
  const saved = savedWork();
  yours = saved && nameOf(saved) === '' ? saved : undefined;
  startAfresh((await workIn(location.hash).catch((error) => void tell(error))) ?? saved ?? example());
  check(QUICK_STATES);
}

async function share(): Promise<void> {
  history.replaceState(null, '', await fragmentOf(shownOf(withoutReplaced(work, own), arrangedFor)));
  const isPartial = own.key || own.folder || Object.values(own.dropped).some(Boolean);
  const without = isPartial ? ' It has neither the key nor any dropped file.' : '';
  await copy(location.href, `The link is copied.${without}`, `The link is in the address bar.${without}`);
}

kinds.append(automatic, ...Object.entries(KINDS).map(([kind, name]) => new Option(name, kind)));
kinds.addEventListener('change', () => checkAs(kinds.value as Work['kind']));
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
