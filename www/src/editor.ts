// The text editor, with findings underlined.

import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  MatchDecorator,
  placeholder,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view';
import type { Finding, Location } from 'groundcheck';
import { element, prose } from './dom.ts';

/** What all notations here have in common. A grammar for each would weigh more than the rest of the page. */
const TOKENS: Record<string, RegExp> = {
  comment: /%%.*|<!--.*?-->|(?<=^|\s)\/\/ .*|^```.*/,
  key: /"(?:[^"\\]|\\.)*"(?=\s*:)|^#+ .*/,
  string: /"(?:[^"\\]|\\.)*"|`[^`]+`|(?<!\w)'[^']*'/,
  mark: /-->|\[\*\]|\b(?:\d+|true|false|null)\b/,
};

const tokens = new MatchDecorator({
  regexp: new RegExp(
    Object.values(TOKENS)
      .map(({ source }) => `(${source})`)
      .join('|'),
    'g',
  ),
  decoration: (match) => Decoration.mark({ class: Object.keys(TOKENS).find((_, index) => match[index + 1]) }),
});

const highlighting = ViewPlugin.define(
  (view) => ({
    marks: tokens.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = tokens.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

// The library's own underlines and markers are images in data URLs, which the page's policy forbids.
const SEVERITIES = { error: ['wavy', '"✕"'], warning: ['dashed', '"!"'], info: ['dotted', '"i"'] };

const theme = EditorView.theme({
  '&': { height: '100%', fontSize: '13px', color: 'var(--text)' },
  '&.cm-focused': { outline: '2px solid var(--accent)', outlineOffset: '-2px' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.65' },
  '.cm-content': { caretColor: 'var(--text)', padding: '8px 0' },
  '.cm-gutters': { backgroundColor: 'var(--page)', color: 'var(--muted)', border: 'none' },
  '.cm-activeLine': { backgroundColor: 'var(--shade)' },
  '.cm-placeholder, .comment': { color: 'var(--muted)' },
  '.key': { color: 'var(--accent)' },
  '.string': { color: 'var(--pass)' },
  '.mark': { color: 'var(--literal)' },
  '.cm-tooltip': {
    backgroundColor: 'var(--page)',
    border: '1px solid var(--edge)',
    borderRadius: '6px',
    maxWidth: 'min(34rem, 90vw)',
    fontFamily: 'var(--sans)',
  },
  '.cm-panels': { backgroundColor: 'var(--panel)', color: 'var(--text)' },
  '.cm-lint-marker': { content: 'normal', fontWeight: '700', textAlign: 'center' },
  ...Object.fromEntries(
    Object.entries(SEVERITIES).flatMap(([severity, [line, mark]]) => [
      [
        `.cm-lintRange-${severity}`,
        {
          backgroundImage: 'none',
          textDecoration: `underline ${line} var(--${severity})`,
          textUnderlineOffset: '4px',
          textDecorationSkipInk: 'none',
        },
      ],
      [`.cm-lint-marker-${severity}::before`, { content: mark, color: `var(--${severity})` }],
    ]),
  ),
});

export class Editor {
  readonly #view: EditorView;
  #isSetting = false;

  /** `onEdit` is told whether the edit pasted over all that was there. */
  constructor(host: HTMLElement, onEdit: (text: string, isWhole: boolean) => void) {
    const listener = EditorView.updateListener.of(({ docChanged, state, startState, transactions }) => {
      const { from, to } = startState.selection.main;
      const isWhole = to - from === startState.doc.length && transactions.some((change) => change.isUserEvent('input'));
      if (docChanged && !this.#isSetting) onEdit(state.doc.toString(), isWhole);
    });
    // In a shadow root the library's styles need no `style` element, which a strict policy would refuse.
    const root = host.attachShadow({ mode: 'open' });
    this.#view = new EditorView({
      root,
      parent: root,
      extensions: [
        lintGutter(),
        lineNumbers(),
        history(),
        highlightActiveLine(),
        highlighting,
        theme,
        listener,
        EditorView.lineWrapping,
        keymap.of([...standardKeymap, ...historyKeymap, ...lintKeymap]),
        placeholder('Paste a state machine, a plan, an envelope, a record or a trace. Or drop a file here.'),
        EditorView.contentAttributes.of({ 'aria-label': 'Input', tabindex: '0' }),
        // The page opens a dropped file, where the library would insert it.
        EditorView.domEventHandlers({ drop: ({ dataTransfer }) => dataTransfer?.types.includes('Files') }),
      ],
    });
  }

  /** Replaces the whole text, as one edit that the user can undo. */
  set(text: string): void {
    this.#isSetting = true;
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
    this.#isSetting = false;
    this.underline([]);
  }

  underline(findings: Finding[]): void {
    const diagnostics = findings.flatMap(({ location, severity, message, help, code }): Diagnostic[] => {
      const renderMessage = (): Node => element('span', '', ...prose(`${message}. ${help}`));
      return location ? [{ ...this.#range(location), severity, message, source: code, renderMessage }] : [];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  select(location: Location): void {
    const { from, to } = this.#range(location);
    this.#view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: 'center' }),
    });
    this.#view.focus();
  }

  #range({ line, column, endLine, endColumn }: Location): { from: number; to: number } {
    const { doc } = this.#view.state;
    const offset = (number: number, units: number): number => {
      const { from, to, text } = doc.line(Math.min(number, doc.lines));
      // Columns do not count a byte order mark.
      return Math.min(from + units - (from === 0 && text.startsWith('\ufeff') ? 0 : 1), to);
    };
    return { from: offset(line, column), to: offset(endLine, endColumn) };
  }
}
