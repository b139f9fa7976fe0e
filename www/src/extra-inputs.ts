// The panels below the editor, for what a checker takes besides its main input: a payload, a conversation, files.

import { button, type Child, counted, element } from './dom.ts';
import { choose, folderOf } from './dropped.ts';
import {
  type ExtraInput,
  type Folder,
  type Kind,
  type PastedFile,
  type PrivateState,
  type SavedState,
  stateFrom,
} from './saved-state.ts';

/** The panels change `state` and `privateState` in place. */
export interface Inputs {
  state: SavedState;
  privateState: PrivateState;
  onEdit(): void;
  /** Asks for the panels to be made again. */
  onPanelsChange(): void;
}

type Panel = ExtraInput | 'key' | 'files';

const PANELS: Record<Kind, Panel[]> = {
  fsm: ['before'],
  claims: ['files'],
  envelope: ['payload', 'contract', 'key', 'files'],
  repro: [],
  session: ['files'],
  record: ['conversation', 'files'],
  trace: ['files'],
  gate: ['files'],
};

const PANEL_TEXTS: Record<Panel, [title: string, hint: string]> = {
  before: ['Earlier model', 'To check a refactoring, give the machine as it was.'],
  payload: ['Payload', 'Pasted text is hashed as UTF-8 with LF line ends. A dropped file is hashed as its raw bytes.'],
  contract: ['Contracts', 'The contract of this edge, as YAML. Put a line --- between several.'],
  key: ['HMAC key', 'Only for an envelope that is sealed with one. It is never saved or shared.'],
  conversation: ['Conversation', 'A session log of Claude Code or Codex, a JSON list of messages, or a print-out.'],
  files: ['Files', 'Drop the project’s folder anywhere. Its files are read only as needed, and never saved or shared.'],
};

/** The panels that the user has opened (true) or closed (false). */
const toggled = new Map<Panel, boolean>();

/** A copy of the state without the extra inputs of other checkers, since their panels are not shown. */
export function withShownInputs(state: SavedState, kind: Kind | undefined): SavedState {
  const keys: string[] = ['text', 'name', 'kind', ...(kind ? PANELS[kind] : [])];
  return stateFrom(Object.fromEntries(Object.entries(state).filter(([key]) => keys.includes(key))));
}

export function extraInputsView(kind: Kind, inputs: Inputs): HTMLElement[] {
  return PANELS[kind].map((name, index) => {
    const [title, hint] = PANEL_TEXTS[name];
    const content = name === 'key' ? [keyView(inputs)] : name === 'files' ? filesView(inputs) : textView(name, inputs);
    const summary = element('summary', '', title);
    const panel = element('details', 'extra-input', summary, element('p', 'hint', hint), ...content);
    panel.dataset.extraInput = name;
    const isFilled = name === 'files' ? inputs.state.files.length > 0 : name !== 'key' && inputs.state[name] !== '';
    // On a phone, a panel that is already filled in starts closed, to leave room for the verdict.
    const isWanted = isFilled ? matchMedia('(width >= 56rem)').matches : name !== 'before';
    panel.open = toggled.get(name) ?? (index === 0 && isWanted);
    panel.addEventListener('focusin', ({ target }) => {
      if (target !== summary) toggled.set(name, true);
    });
    summary.addEventListener('click', () => toggled.set(name, !panel.open));
    return panel;
  });
}

function field<Tag extends 'input' | 'textarea'>(
  tag: Tag,
  label: string,
  value: string,
  onInput: (value: string) => void,
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(element(tag, ''), {
    value,
    ariaLabel: label,
    spellcheck: false,
    autocapitalize: 'off',
    autocomplete: 'off',
  });
  made.addEventListener('input', () => onInput(made.value));
  return made;
}

function attached(name: string, size: string, remove: () => void): HTMLElement {
  return element(
    'p',
    'row attached',
    element('code', '', name),
    element('span', 'hint', size),
    element('span', 'spacer'),
    button('Remove', remove, `Remove ${name}`),
  );
}

function textView(name: ExtraInput, { state, privateState, onEdit, onPanelsChange }: Inputs): Child[] {
  const attach = (file?: File): void => {
    privateState.dropped[name] = file;
    onPanelsChange();
  };
  const file = privateState.dropped[name];
  if (file) return [attached(file.name, counted(file.size, 'byte'), () => attach())];
  const text = field('textarea', PANEL_TEXTS[name][0], state[name], (value) => {
    state[name] = value;
    onEdit();
  });
  return [
    text,
    element(
      'p',
      'row',
      button('Choose a file', () => choose('file', ([chosen]) => attach(chosen))),
    ),
  ];
}

function keyView({ privateState, onEdit }: Inputs): HTMLElement {
  const input = field('input', PANEL_TEXTS.key[0], privateState.key, (value) => {
    privateState.key = value;
    onEdit();
  });
  return Object.assign(input, { type: 'password' });
}

/** Without git's own files, which only say what is tracked. */
function countOf({ files }: Folder): number {
  return [...files.keys()].filter((path) => !/(^|\/)\.git\//.test(path)).length;
}

function filesView({ state, privateState, onEdit, onPanelsChange }: Inputs): Child[] {
  const change = (how: () => unknown): void => {
    how();
    onPanelsChange();
  };
  const pasted = (file: PastedFile, index: number): HTMLElement => {
    const edit =
      (key: keyof PastedFile) =>
      (value: string): void => {
        file[key] = value;
        onEdit();
      };
    const path = Object.assign(field('input', `Path of file ${index + 1}`, file.path, edit('path')), {
      placeholder: 'src/main.ts',
    });
    const remove = button('Remove', () => change(() => state.files.splice(index, 1)), `Remove file ${index + 1}`);
    return element(
      'div',
      'pasted',
      element('p', 'row', path, remove),
      field('textarea', `Text of file ${index + 1}`, file.text, edit('text')),
    );
  };
  const root = field('input', 'Absolute path of the project', privateState.root, (value) => {
    privateState.root = value;
    onEdit();
  });
  root.placeholder = 'Absolute path of the project (optional)';
  const setFolder = (folder: PrivateState['folder']): void => change(() => Object.assign(privateState, { folder }));
  return [
    element(
      'p',
      'row',
      button('Choose a folder', () => choose('folder', (files) => setFolder(folderOf(files)))),
      button('Paste a file', () => change(() => state.files.unshift({ path: '', text: '' }))),
    ),
    privateState.folder &&
      attached(privateState.folder.name, counted(countOf(privateState.folder), 'file'), () => setFolder(undefined)),
    element('p', 'row root', root),
    ...state.files.map(pasted),
  ];
}
