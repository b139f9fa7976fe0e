// Builds elements. Text is only ever added as text, so nothing in an input can become markup.

export type Child = Node | string | undefined | false;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== undefined && child !== false));
  return made;
}

export function byId<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** A message, with what stands in backticks as code. */
export function prose(message: string): Child[] {
  return message.split('`').map((part, index) => (index % 2 === 1 ? element('code', '', part) : part));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** `label` is for a button whose text does not say enough on its own. */
export function button(text: string, onClick: () => void, label?: string): HTMLButtonElement {
  const made = Object.assign(element('button', '', text), { type: 'button', ariaLabel: label ?? null });
  made.addEventListener('click', onClick);
  return made;
}

export function shape<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children.filter((child) => child !== undefined && child !== false));
  return made;
}

/** Good, bad, doubtful, not known, and of no account. */
export type Tone = 'pass' | 'error' | 'warning' | 'open' | 'info';

export const MARKS: Record<Tone, string> = { pass: '✓', error: '✕', warning: '!', open: '?', info: '–' };

/** A word with its colour and its mark, since colour alone says nothing to some. */
export function badge(tone: Tone, text: string): HTMLElement {
  return element(
    'span',
    `badge ${tone}`,
    Object.assign(element('span', '', MARKS[tone]), { ariaHidden: 'true' }),
    ` ${text}`,
  );
}

/** A view lists this many of anything. The report has them all. */
const MAX_LISTED = 200;

/** The views of the first items, and a note if there are more. */
export function firstOf<Item>(items: Item[], view: (item: Item, index: number) => Child): [Child[], Child] {
  const more = items.length - MAX_LISTED;
  return [
    items.slice(0, MAX_LISTED).map(view),
    more > 0 && element('p', 'note', `And ${more.toLocaleString('en')} more.`),
  ];
}

export function table<Item>(
  caption: string,
  head: string[],
  items: Item[],
  cells: (item: Item, index: number) => Child[],
): HTMLElement {
  const row = (tag: 'th' | 'td', all: Child[]): HTMLElement =>
    element('tr', '', ...all.map((cell) => element(tag, '', cell)));
  const [rows, more] = firstOf(items, (item, index) => row('td', cells(item, index)));
  const made = element(
    'table',
    '',
    element('caption', '', caption),
    element('thead', '', row('th', head)),
    element('tbody', '', ...rows),
  );
  // What scrolls must be reachable by keyboard.
  return Object.assign(element('div', 'scrolls', made, more), { tabIndex: 0 });
}

/** Two things to be held against each other. */
export function sideBySide(...sides: [title: string, content: Child][]): HTMLElement {
  return element(
    'div',
    'sides',
    ...sides.map(([title, content]) => element('div', '', element('p', 'side', title), content)),
  );
}
