// The playground in Chromium, served from a sub-path under a strict policy.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, beforeEach, test } from 'node:test';
import { deflateRawSync, gzipSync, inflateRawSync } from 'node:zlib';
import { pageFolder } from '../../scripts/lib/paths.ts';
import { at } from '../../scripts/lib/shell.ts';
import { copiedReport, openInChromium, paste, untilReported } from './support/browser.ts';
import { example, REFUNDS } from './support/calls.ts';
import { ENDLESS } from './support/command.ts';
import { folderWith } from './support/folder.ts';

const { page, problems, close, url } = await openInChromium(pageFolder);
after(close);

async function open(fragment = '') {
  await page.goto('about:blank');
  await page.goto(url + fragment);
  await untilReported(page);
}

beforeEach(async () => {
  await page.evaluate(() => localStorage.clear());
  await open();
});

async function texts(selector) {
  await untilReported(page);
  return (await page.locator(selector).allTextContents()).map((text) => text.trim());
}

const verdict = async () => (await texts('.verdict .badge'))[0]?.slice(2);
const press = (name) => page.getByRole('button', { name, exact: true }).click();
const textbox = (name) => page.getByRole('textbox', { name, exact: true });

async function pasteFiles(files) {
  for (const [path, text] of Object.entries(files)) {
    await press('Paste a file');
    await textbox('Path of file 1').fill(path);
    await textbox('Text of file 1').fill(text);
  }
}

/** As a real drag from the disk does it. */
async function drop(path, selector) {
  const { x, y } = await page.locator(selector).boundingBox();
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', {
      type,
      x: x + 60,
      y: y + 12,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    });
}

test('it opens on a fault, whose run can be stepped through', async () => {
  assert.equal(await verdict(), 'fail');
  assert.deepEqual(await texts('.state.error.current > text'), ['Shipped']);
  for (let step = 0; step < 2; step++) await press('‹ Back');
  assert.deepEqual(await texts('.state.current > text, .variable'), ['Retrying', 'tries = 1 (was 0)']);
  await page.click('.finding .message');
  assert.equal((await texts('.cm-activeLine'))[0], '%% groundcheck: before pay -> Shipped');
  assert.equal((await texts('.cm-lintRange-error')).join(''), 'before pay -> Shipped');
});

test('the diagram moves and zooms, and the tabs go by keys', async () => {
  const matrix = () => page.getAttribute('.frame > svg > g', 'transform');
  await press('Zoom in');
  const zoomed = await matrix();
  await page.locator('.frame > svg').press('ArrowLeft');
  assert.ok(Number.parseFloat(zoomed.slice('matrix('.length)) > 1.2 && zoomed !== (await matrix()));
  await page.getByRole('tab', { name: 'Diagram' }).press('ArrowRight');
  assert.ok((await texts('td')).includes('tries < 2'));
  await page.keyboard.press('ArrowRight');
  assert.ok((await texts('.checks li')).includes('S7 Invariant Validity✕ error'));
});

test('a machine is shown beside its earlier one, and a large one along its run', async () => {
  await paste(page, 'stateDiagram\n[*] --> A\nA --> A : a');
  await page.getByText('Earlier model').click();
  await textbox('Earlier model').fill('stateDiagram\n[*] --> A\nA --> A : a\nA --> B : b\nB --> A : c');
  assert.deepEqual(await texts('.sides .state > text'), ['A', 'B', 'A']);
  assert.deepEqual(await texts('.state.changed.current > text'), ['B']);
  await textbox('Earlier model').fill('');
  await paste(page, ['stateDiagram', ...Array.from({ length: 500 }, (_, at) => `S${at} --> S${at + 1}`)].join('\n'));
  assert.match((await texts('.part'))[0], /13 of 501 states, along the run/);
  assert.deepEqual(await texts('.state.error > text'), ['S500']);
});

test("a record's quotes are marked in its conversation", async () => {
  await paste(page, example('record/misquoted.json'));
  assert.equal(await verdict(), 'inconclusive');
  await textbox('Conversation').fill(example('record/session.jsonl').replace('Yes, go', 'Ja, 日本😀 go'));
  assert.deepEqual(await texts('.words mark.pass'), ['convert the logos✓ logos']);
  assert.deepEqual(await texts('.sides mark'), ['90', '80']);
});

test('a dropped payload is hashed as its bytes, and neither it nor the key is shared or saved', async () => {
  await paste(page, example('envelope/findings.envelope.json'));
  await textbox('Payload').fill(example('envelope/findings.md'));
  assert.match((await texts('.view .row'))[0], /is the one that was sealed/);
  const bytes = Buffer.from([0xff, 0xfe, 13, 10, 0]);
  await drop(join(folderWith({ 'secret.bin': bytes }), 'secret.bin'), '[data-extra-input="payload"]');
  await page.getByText('the payload has 5 bytes').first().waitFor();
  await untilReported(page);
  assert.equal((await texts('.digest'))[1].replaceAll(' ', ''), createHash('sha256').update(bytes).digest('hex'));
  assert.match((await texts('.checks li'))[0], /fail/);
  await page.getByText('HMAC key').click();
  await page.getByLabel('HMAC key').fill('secret key');
  await press('Share');
  await page.getByText('The link is copied. It has neither').waitFor();
  const shared = inflateRawSync(Buffer.from(page.url().split('#v1=')[1], 'base64url'));
  assert.doesNotMatch(shared + (await page.evaluate(() => JSON.stringify(localStorage))), /secret/);
});

test('a dropped file does not outlast a link, and the text that it replaced does not outlast a reload', async () => {
  const dropPayload = async (text) => {
    await page.selectOption('#examples', 'A sound hand-off');
    await untilReported(page);
    await drop(join(folderWith({ 'p.md': text }), 'p.md'), '[data-extra-input="payload"]');
    await page.locator('.attached').waitFor();
  };
  await page.selectOption('#examples', 'An altered hand-off');
  await untilReported(page);
  await press('Share');
  await page.getByText('The link is copied.').waitFor();
  const { hash } = new URL(page.url());
  await dropPayload(example('envelope/findings.md'));
  assert.equal(await verdict(), 'pass');
  await page.evaluate((fragment) => Object.assign(location, { hash: fragment }) && 0, hash);
  await page.locator('.verdict.error').waitFor();
  await dropPayload('altered');
  assert.equal(await verdict(), 'fail');
  await open();
  assert.equal(await verdict(), 'inconclusive');
});

test('a folder of contracts can be dropped', async () => {
  await paste(page, example('envelope/findings.envelope.json'));
  await textbox('Payload').fill(example('envelope/findings.md'));
  assert.equal(await verdict(), 'inconclusive');
  await page.locator('[data-extra-input="contract"]').scrollIntoViewIfNeeded();
  await drop(at('examples/envelope/contracts'), '[data-extra-input="contract"]');
  await page.locator('.verdict.pass').waitFor();
});

test('a link has only the inputs that are on show', async () => {
  await paste(page, example('record/record.json'));
  await textbox('Conversation').fill('private chat');
  await paste(page, 'stateDiagram\n[*] --> A');
  await press('Share');
  await page.getByText('The link is copied.').waitFor();
  assert.doesNotMatch(`${inflateRawSync(Buffer.from(page.url().split('#v1=')[1], 'base64url'))}`, /private/);
});

test('looking at an example loses no work', async () => {
  await paste(page, '\ufeff`src/mine.ts:1`, `src/gone.ts`');
  await pasteFiles({ 'src/mine.ts': 'a' });
  for (const goBack of [
    () => page.locator('.cm-content').press('ControlOrMeta+z'),
    () => page.selectOption('#examples', 'Your work'),
    open,
  ]) {
    // An undo takes back together what was done within half a second.
    await page.waitForTimeout(600);
    await page.selectOption('#examples', 'A sound plan');
    assert.equal(await verdict(), 'pass');
    await goBack();
    assert.equal((await texts('.cm-lintRange-error')).join(''), '`src/gone.ts`');
  }
});

test('a reproduction shows its attempts and its interval', async () => {
  await paste(page, example('repro/misstated.md'));
  assert.equal((await texts('.attempts li'))[0], 'Run 1✕ fail match');
  assert.match((await texts('.plot .hint'))[0], /12% to 77%/);
});

test("a trace's quotes stand beside the real lines", async () => {
  await paste(page, example('trace/dishonest.jsonl'));
  await pasteFiles(REFUNDS);
  assert.deepEqual(await texts('.large'), ['PASS', 'ISSUES ✕ differs']);
  assert.deepEqual((await texts('.path mark')).slice(0, 2), [
    'round(paid_cents * RESTOCKING_PERCENT / 100)',
    'paid_cents * RESTOCKING_PERCENT // 100',
  ]);
  await paste(page, example('trace/honest.jsonl').split('\n').slice(0, 7).join('\n'));
  assert.equal((await texts('.queue li')).length, 4);
});

test('claims are held against a folder that is dropped or chosen', async () => {
  const folder = folderWith({ 'src/pool.ts': example('claims/src/pool.ts'), 'node_modules/a/b.js': '' });
  await paste(page, example('claims/plan.md'));
  assert.equal(await verdict(), 'inconclusive');
  await drop(folder, '#editor');
  await page.locator('.attached').waitFor();
  assert.deepEqual(await texts('.document .sign'), ['✕', '✕', '?', '✓', '?']);
  await press(`Remove ${basename(folder)}`);
  assert.equal(await verdict(), 'inconclusive');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Choose a folder')]);
  await chooser.setFiles(folder);
  await page.locator('.attached').waitFor();
  assert.equal(await verdict(), 'fail');
});

test('a dropped file is opened, in any encoding, and the kind can be overridden', async () => {
  const saved = Buffer.from(`\ufeff${example('fsm/dialer.md').replaceAll('\n', '\r\n')}`, 'utf16le');
  await drop(join(folderWith({ 'a.md': saved }), 'a.md'), '#editor');
  await page.locator('.verdict.pass').waitFor();
  await page.selectOption('#kind', 'trace');
  assert.equal(await verdict(), 'invalid');
});

test("an example's files are not held against another text", async () => {
  await page.selectOption('#examples', 'A sound plan');
  await paste(page, 'See `src/other.ts:3`.');
  assert.equal(await verdict(), 'inconclusive');
});

test('markup in every input stays text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const works = [
    {
      text: JSON.stringify({ schemaVersion: 1, init: markup, states: [{ id: markup }], transitions: [] }),
      before: `stateDiagram\nA --> A : ${markup}`,
    },
    { text: `${markup} \`src/a.ts\``, files: [{ path: markup, text: markup }] },
    {
      text: example('record/misquoted.json').replace('quality 90,', markup),
      conversation: example('record/session.jsonl').replace('quality 80', markup.toUpperCase()),
    },
    { text: example('envelope/findings.envelope.json').replace('PROPOSE', markup), payload: markup, contract: markup },
    { text: example('repro/flaky.md').replace(': flaky', `: ${markup}`) },
    {
      text: example('trace/dishonest.jsonl').replace('opened goods', markup),
      files: [{ path: 'src/refund.py', text: `${markup}\n`.repeat(20) }],
    },
  ];
  for (const work of works) {
    await open(`#v1=${deflateRawSync(JSON.stringify(work)).toString('base64url')}`);
    assert.ok((await texts('#report'))[0].includes(markup), work.text);
    assert.equal(await page.locator('main img').count(), 0);
  }
});

test('a quick check offers the full one, which can be cancelled', async () => {
  await paste(page, ENDLESS);
  assert.equal((await copiedReport(page)).details.configurations, 100_000);
  // Clicked from inside the page as soon as it shows, so that the search cannot win the race.
  await page.$eval('#cancel', (button) => {
    new MutationObserver((_, observer) => {
      if (button.hidden) return;
      observer.disconnect();
      button.click();
    }).observe(button, { attributes: true });
  });
  await page.click('#in-full');
  await page.getByText('The check was cancelled.').waitFor();
  await page.click('#in-full');
  assert.match((await texts('.verdict'))[0], /inconclusive.*5,000,000 configurations/);
});

test('work survives a reload and a link, and the report can be taken away', async () => {
  await paste(page, 'stateDiagram\n[*] --> 待機');
  const report = await copiedReport(page);
  await open();
  assert.deepEqual(await copiedReport(page), report);
  await press('Share');
  await page.getByText('The link is copied.').waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await paste(page, ' ');
  assert.equal(await verdict(), undefined);
  await open(new URL(link).hash);
  const markdown = await copiedReport(page, 'markdown');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download')]);
  assert.ok(markdown.includes('`待機` has no transition') && readFileSync(await download.path(), 'utf8') === markdown);
});

test('links and saved work of version 1 open, and a bad link says so', async () => {
  const { link, saved } = JSON.parse(readFileSync(at('tests/data/playground-v1.json'), 'utf8'));
  await page.evaluate((work) => localStorage.setItem('groundcheck.work', work), saved);
  for (const fragment of ['', link]) {
    await open(fragment);
    assert.equal((await copiedReport(page)).details.confirmed, 1);
  }
  for (const [fragment, said] of [
    [link.slice(0, 40), /cut short/],
    ['#v9=a', /later version/],
  ]) {
    await open(fragment);
    assert.match(await page.textContent('#notice'), said);
  }
});

test('each example has the verdict that its name says, and axe finds nothing in any theme or width', async () => {
  await page.evaluate(readFileSync(at('node_modules/axe-core/axe.min.js'), 'utf8'));
  const violations = () =>
    page.evaluate(async () =>
      (await axe.run({ preload: false })).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    );
  for (const [colorScheme, width] of [
    ['dark', 375],
    ['light', 1360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    for (const name of await texts('#examples optgroup option')) {
      await page.selectOption('#examples', name);
      assert.equal(await verdict(), name.includes('sound') ? 'pass' : 'fail', name);
      assert.deepEqual(await violations(), [], name);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
    }
  }
  await page.selectOption('#examples', 'A sound transition table');
  for (const name of ['Transitions', 'Checks']) {
    await page.getByRole('tab', { name }).click();
    assert.deepEqual(await violations(), [], name);
  }
});

test('the first load is at most 1 MB gzipped', async () => {
  const names = new Set();
  const note = (request) => names.add(request.url().slice(url.length) || 'index.html');
  page.on('request', note);
  await open();
  page.off('request', note);
  assert.ok(names.has('machines.wasm'));
  const size = [...names].reduce((sum, name) => sum + gzipSync(readFileSync(join(pageFolder, name))).length, 0);
  assert.ok(size <= 1_000_000, `${size} bytes`);
});

test('the whole module is fetched only for what the first one leaves out', async () => {
  const names = [];
  const note = (request) => names.push(basename(request.url()));
  page.on('request', note);
  for (const name of ['An upload that leaks its socket', 'A sound lock for two']) {
    await page.selectOption('#examples', name);
    assert.equal(await verdict(), name.includes('sound') ? 'pass' : 'fail', name);
  }
  assert.deepEqual(names, []);
  await page.selectOption('#examples', 'A refactoring that loses a step');
  assert.match((await texts('.finding')).join(), /D1_BEHAVIOR_LOST/);
  page.off('request', note);
  assert.deepEqual(names, ['groundcheck.wasm']);
});

test('nothing went wrong, and no other origin was asked', () => {
  assert.deepEqual(problems, []);
});
