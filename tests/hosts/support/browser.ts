import { chromium } from 'playwright-core';
import { serve } from '../../../scripts/lib/static-server.ts';

/** Opens a file of a folder in Chromium. `problems` gathers page errors and requests to other origins. */
export async function openInChromium(folder, file = '') {
  const { server, url } = await serve(folder, 0, '/some/sub-path/');
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: process.env.CHROMIUM_FLAGS.split(' '),
  });
  const context = await browser.newContext({
    permissions: ['clipboard-read', 'clipboard-write'],
    viewport: { width: 1360, height: 900 },
  });
  const page = await context.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
  await page.goto(url + file);
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { page, problems, close, url };
}

export async function untilReported(page) {
  await page.waitForSelector('#report[aria-busy="false"]');
}

/** Pastes over all that the playground's editor has. */
export async function paste(page, text) {
  await page.locator('.cm-content').press('ControlOrMeta+a');
  await page.locator('.cm-content').evaluate((editor, value) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', value);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
  await untilReported(page);
}

/** The report that the playground shows, as it is copied. */
export async function copiedReport(page, format = 'json') {
  await untilReported(page);
  await page.selectOption('#format', format);
  await page.click('#copy');
  const text = await page.evaluate(() => navigator.clipboard.readText());
  return format === 'json' ? JSON.parse(text) : text;
}
