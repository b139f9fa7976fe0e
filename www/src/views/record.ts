// A conversation with a record's quotes in it, and each missed quote beside the nearest passage.

import type { Finding, Message, RecordReport } from 'groundcheck';
import { badge, type Child, counted, element, firstOf, prose, sideBySide, type Tone, table } from '../dom.ts';
import type { Result } from '../protocol.ts';
import { differing, marked, offsetsIn, type Passage } from './marked.ts';

interface Nearest {
  text: string;
  start: number;
  end: number;
}

/** In a longer conversation, only the messages that are cited are shown. */
const MAX_UNCITED = 30;
const TONES: Record<string, Tone> = { active: 'pass', candidate: 'warning', quarantined: 'error' };

export function recordView({ details, findings }: RecordReport, { messages, text }: Result): Child[] {
  const offsets = offsetsIn(text);
  const found = [
    ...details.units.flatMap(({ key, quotes }) => quotes.map((quote) => ({ ...quote, key }))),
    ...details.definitionQuotes.map((quote) => ({ ...quote, key: quote.path })),
  ];
  const misses = findings.filter(({ code }) => code === 'RECORD_QUOTE_NOT_FOUND');
  const cited = new Set([...found.map(({ source }) => source), ...misses.map(({ evidence }) => evidence.source)]);
  const quoteOf = ({ location }: Finding): string => {
    const { start, end } = location ? offsets(location) : { start: 0, end: 0 };
    const written = text.slice(start, end);
    return written.startsWith('"') ? JSON.parse(written) : written;
  };
  const messageView = ({ id, role, text }: Message): HTMLElement => {
    // The report counts bytes of UTF-8.
    const bytes = new TextEncoder().encode(text);
    const units = (count: number): number =>
      new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(0, count)).length;
    const passage = ({ start, end }: Omit<Nearest, 'text'>, tone: Tone, label: string): Passage => ({
      start: units(start),
      end: units(end),
      view: (words) => element('mark', tone, words, element('span', 'label', label)),
    });
    const missed = misses
      .filter(({ evidence }) => evidence.source === id)
      .map((miss) => ({ miss, nearest: miss.evidence.nearest as Nearest | undefined }));
    const passages = [
      ...found.filter(({ source }) => source === id).map((quote) => passage(quote, 'pass', `✓ ${quote.key}`)),
      ...missed.flatMap(({ miss, nearest }) =>
        nearest ? [passage(nearest, 'error', `✕ ${miss.evidence.unit ?? 'missed'}`)] : [],
      ),
    ];
    const missView = ({ miss, nearest }: (typeof missed)[number]): HTMLElement => {
      const [quoted, said] = differing(quoteOf(miss), nearest?.text ?? '');
      const otherwise = miss.evidence.foundIn
        ? `These words are in ${miss.evidence.foundIn}.`
        : 'Nothing here is close.';
      return sideBySide(
        ['The record quotes', quoted],
        ['The nearest passage', nearest ? said : element('p', 'note', otherwise)],
      );
    };
    return element(
      'li',
      `message ${role}`,
      element('p', 'side', `${id} · ${role}`),
      element('p', 'words', ...marked(text, passages)),
      ...missed.map(missView),
    );
  };
  const shown = messages.length > MAX_UNCITED ? messages.filter(({ id }) => cited.has(id)) : messages;
  const [items, more] = firstOf(shown, messageView);
  return [
    items.length > 0 && element('ol', 'conversation', ...items),
    more,
    shown !== messages &&
      element('p', 'hint', `Not shown: ${counted(messages.length - shown.length, 'message')} that nothing cites.`),
    details.units.length > 0 &&
      table('What would be saved', ['Unit', 'State', 'Why'], details.units, ({ key, state, reasons }) => [
        key,
        badge(TONES[state] ?? 'info', state),
        element('span', '', ...prose(reasons.join('; '))),
      ]),
  ];
}
