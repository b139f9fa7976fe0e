// What the user has put into the page: the state that is saved and shared, and the state that stays in this tab.

export const KINDS = {
  fsm: 'State machine',
  claims: 'Claims in prose',
  envelope: 'Hand-off envelope',
  repro: 'Reproduction',
  record: 'Decision record',
  trace: 'Verification trace',
  gate: 'Tool call',
  session: 'Session log',
} as const;

export type Kind = keyof typeof KINDS;

export const EXTRA_INPUTS = ['before', 'payload', 'contract', 'conversation'] as const;

export type ExtraInput = (typeof EXTRA_INPUTS)[number];

export interface PastedFile {
  path: string;
  text: string;
}

/** All that is saved and shared. A later version may add keys, and must go on reading these. */
export interface SavedState extends Record<ExtraInput, string> {
  text: string;
  /** The input's path, if it came from a file. */
  name: string;
  kind: Kind | 'auto';
  files: PastedFile[];
}

/** What never leaves this tab. */
export interface PrivateState {
  key: string;
  /** The project's folder as an absolute path, which a browser does not tell. */
  root: string;
  /** A file counts in place of the text of that input. */
  dropped: Partial<Record<ExtraInput, File>>;
  folder?: Folder;
}

export interface Folder {
  name: string;
  /** `null` for a folder that is not looked into. */
  files: Map<string, File | null>;
}

/** Whatever is missing or of the wrong type is empty, since a link can hold anything. */
export function stateFrom(given: unknown): SavedState {
  const text = (holder: unknown, key: string): string => {
    const value = (holder as Record<string, unknown> | null)?.[key];
    return typeof value === 'string' ? value : '';
  };
  const kind = text(given, 'kind');
  const files = (given as Partial<SavedState> | null)?.files;
  return {
    ...(Object.fromEntries(EXTRA_INPUTS.map((extraInput) => [extraInput, text(given, extraInput)])) as Record<
      ExtraInput,
      string
    >),
    text: text(given, 'text'),
    name: text(given, 'name'),
    kind: Object.hasOwn(KINDS, kind) ? (kind as Kind) : 'auto',
    files: Array.isArray(files) ? files.map((file) => ({ path: text(file, 'path'), text: text(file, 'text') })) : [],
  };
}

/** A copy without the texts that dropped files stand in for, which would count again once the files are gone. */
export function withoutReplaced(state: SavedState, { dropped }: PrivateState): SavedState {
  return stateFrom({
    ...state,
    ...Object.fromEntries(EXTRA_INPUTS.filter((name) => dropped[name]).map((name) => [name, ''])),
  });
}

/** Whether two texts are versions of one, by the share of lines that they have in common. */
export function isRevision(before: string, after: string): boolean {
  const known = new Set(before.split('\n'));
  const lines = after.split('\n').filter((line) => /\w/.test(line));
  return 2 * lines.filter((line) => known.has(line)).length > lines.length;
}
