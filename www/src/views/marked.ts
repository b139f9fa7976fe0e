// Text with some passages marked.

import type { Location } from 'groundcheck';
import { type Child, element } from '../dom.ts';

export interface Passage {
  start: number;
  end: number;
  view(text: string): Child;
}

/** Where passages overlap, the later one gets only what is left, which may be nothing. */
export function marked(text: string, passages: Passage[]): Child[] {
  let done = 0;
  const parts = passages
    .toSorted((left, right) => left.start - right.start)
    .flatMap(({ start, end, view }) => {
      const [from, before] = [Math.max(start, done), done];
      done = Math.max(end, done);
      return [text.slice(before, from), view(text.slice(from, done))];
    });
  return [...parts, text.slice(done)];
}

/** Gives the offsets of any location in a text. */
export function offsetsIn(text: string): (location: Location) => { start: number; end: number } {
  const starts = [
    Number(text.startsWith('\ufeff')),
    ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
  ];
  const offset = (line: number, column: number): number => (starts[line - 1] ?? text.length) + column - 1;
  return ({ line, column, endLine, endColumn }) => ({ start: offset(line, column), end: offset(endLine, endColumn) });
}

/** Two texts, each with the words marked that lie between what they share at the start and at the end. */
export function differing(one: string, other: string): [HTMLElement, HTMLElement] {
  const [left = [], right = []] = [one, other].map((text) => [...(text.match(/\w+|\s+|./gu) ?? [])]);
  const most = Math.min(left.length, right.length);
  let [head, tail] = [0, 0];
  while (head < most && left[head] === right[head]) head++;
  while (head + tail < most && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  const view = (words: string[]): HTMLElement => {
    const [start, middle, end] = [
      words.slice(0, head),
      words.slice(head, words.length - tail),
      words.slice(words.length - tail),
    ].map((part) => part.join(''));
    return element('pre', '', start, middle ? element('mark', 'error', middle) : undefined, end);
  };
  return [view(left), view(right)];
}
