// A sentence about something that the page has done, or could not do.

import { byId } from './dom.ts';

const SHOWN_MS = 7000;
let timer: ReturnType<typeof setTimeout> | undefined;

export function showNotice(news: unknown): void {
  const notice = byId('notice', HTMLElement);
  notice.textContent = news instanceof Error ? news.message : String(news);
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), SHOWN_MS);
}

/** The clipboard is there only on a secure page, and may be refused. */
export async function copy(text: string, done: string, otherwise: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showNotice(done);
  } catch {
    showNotice(otherwise);
  }
}
