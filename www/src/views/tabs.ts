// Several views of which one is shown.

import { button, type Child, element } from '../dom.ts';

/** The name of the chosen tab. It is kept outside the view, which is made anew on each keystroke. */
let chosen = '';

/** A view is made when its tab is chosen. */
export function tabs(views: Record<string, () => Child[]>): { view: HTMLElement; show(name: string): void } {
  const names = Object.keys(views);
  const panel = Object.assign(element('div', ''), { role: 'tabpanel' });
  const buttons = names.map((name) =>
    Object.assign(
      button(name, () => show(name)),
      { role: 'tab' },
    ),
  );
  const show = (name: string): void => {
    chosen = name;
    for (const tab of buttons)
      Object.assign(tab, {
        ariaSelected: String(tab.textContent === name),
        tabIndex: tab.textContent === name ? 0 : -1,
      });
    panel.ariaLabel = name;
    panel.replaceChildren(element('div', '', ...(views[name]?.() ?? [])));
  };
  const list = Object.assign(element('div', 'tabs', ...buttons), { role: 'tablist' });
  list.addEventListener('keydown', ({ key }) => {
    const by = { ArrowRight: 1, ArrowLeft: names.length - 1 }[key];
    const next = by && buttons[(names.indexOf(chosen) + by) % names.length];
    if (!next) return;
    next.click();
    next.focus();
  });
  show(names.includes(chosen) ? chosen : (names[0] ?? ''));
  return { view: element('div', '', list, panel), show };
}
