// Light or dark: as the system has it, until the user chooses.

import { recall, remember } from './storage.ts';

const KEY = 'groundcheck.theme';

export function offerThemes(toggle: HTMLButtonElement): void {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement;
  const other = (): string =>
    (root.dataset.theme ?? (system.matches ? 'dark' : 'light')) === 'dark' ? 'light' : 'dark';
  const show = (theme?: string): void => {
    if (theme) root.dataset.theme = theme;
    toggle.textContent = other() === 'dark' ? 'Dark' : 'Light';
    toggle.ariaLabel = `${toggle.textContent} theme`;
  };
  toggle.addEventListener('click', () => {
    remember(KEY, other());
    show(other());
  });
  system.addEventListener('change', () => show());
  show(recall(KEY));
}
