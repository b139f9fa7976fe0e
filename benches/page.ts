// How long the playground takes from a keystroke to its report, on each example.

import { chromium } from 'playwright-core';
import { pageFolder } from '../scripts/lib/paths.ts';
import { serve } from '../scripts/lib/static-server.ts';
import { ensureChromium } from '../scripts/lib/tools.ts';

const KEYSTROKES = 11;
const REPORTED = '#report[aria-busy="false"]';

ensureChromium();
const { server, url } = await serve(pageFolder, 0);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-background-networking'],
});
const page = await browser.newPage();
await page.goto(url);
await page.waitForSelector(REPORTED);
// Up to the frame that shows the report.
await page.evaluate(`
  addEventListener('keydown', ({ timeStamp }) => { window.took = new Promise((done) =>
    new MutationObserver((_, observer) => { observer.disconnect(); requestAnimationFrame(() => done(performance.now() - timeStamp)); })
      .observe(document.getElementById('report'), { childList: true })) }, true)`);
for (const name of await page.locator('#examples optgroup option').allTextContents()) {
  await page.selectOption('#examples', name);
  await page.waitForSelector(REPORTED);
  await page.locator('.cm-content').press('ControlOrMeta+End');
  const times: number[] = [];
  while (times.length < KEYSTROKES) {
    await page.keyboard.press('Space');
    times.push(await page.evaluate<number>('took'));
  }
  times.sort((one, other) => one - other);
  console.log(
    `${name}: a median of ${times[KEYSTROKES >> 1]?.toFixed(0)} ms, and at most ${times.at(-1)?.toFixed(0)} ms`,
  );
}
await browser.close();
server.close();
