// The tarball, installed outside the checkout and used in each way that the manual names.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build as esbuild } from 'esbuild';
import { publint } from 'publint';
import { build as vite } from 'vite';
import { at } from '../../scripts/lib/shell.ts';
import { openInChromium } from './support/browser.ts';
import { folderWith } from './support/folder.ts';

const VERDICT = `checkModel('stateDiagram\\n[*] --> A\\nA --> B : go').then(({ verdict }) => verdict)`;
const IMPORT = "import { checkModel, init } from 'groundcheck';";
const TYPED = `import { checkModel, storyOf, type Verdict } from 'groundcheck';
  export async function use(): Promise<[Verdict, number, string?]> {
    const report = await checkModel('', { only: ['S2'], onProgress: ({ done }) => done.toFixed() });
    // @ts-expect-error
    await checkModel('', { maxState: 1 });
    const system = await checkModel('', { set: { N: 2 }, compose: ['', {}], composeFiles: ['a'], rendezvous: ['go'] });
    storyOf(system.findings[0])?.steps[0].moves[0].machine.trim();
    // @ts-expect-error
    await checkModel('', { set: { N: '2' } });
    return [report.verdict, report.details.configurations, report.findings[0].path?.[0].to];
  }`;
const SOURCES = {
  'package.json': '{ "type": "module" }',
  'use.js': `${IMPORT} ${VERDICT}.then(console.log);`,
  'use.cjs': `const { checkModel } = require('groundcheck'); ${VERDICT}.then(console.log);`,
  'thread.js': "import { Worker } from 'node:worker_threads'; new Worker('./use.js'); new Worker('./use.cjs');",
  'embedded.js': `${IMPORT} import wasm from 'groundcheck/groundcheck.wasm';
    init(wasm).then(() => ${VERDICT}).then((verdict) => console.log(verdict));`,
  'index.html': '<link rel="icon" href="index.html"><script type="module" src="./page.js"></script>',
  'page.js': `${IMPORT} const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = async ({ data }) => { document.title = data + ' ' + await ${VERDICT}; };`,
  'worker.js': `${IMPORT} ${VERDICT}.then((verdict) => postMessage(verdict));`,
  'typed.ts': TYPED,
  'typed.cts': TYPED,
};

const NAME = 'my café';
const inner = Object.entries(SOURCES).map(([name, text]) => [`${NAME}/${name}`, text]);
const folder = join(folderWith(Object.fromEntries(inner)), NAME);
const node = (...args) => execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
const npm = (verb, ...args) => node(process.env.npm_execpath, verb, '--ignore-scripts', '--silent', ...args).trim();
const tarball = join(folder, npm('pack', at()));
npm('install', '--offline', tarball);

const bundle = (entryPoints, options) =>
  esbuild({ absWorkingDir: folder, entryPoints, bundle: true, logLevel: 'error', ...options });

async function verdictsInBrowser(site) {
  const { page, problems, close } = await openInChromium(join(folder, site));
  try {
    await page.waitForSelector('title', { state: 'attached' });
    assert.deepEqual(problems, []);
    return await page.title();
  } finally {
    await close();
  }
}

test('it runs as an ES module, as CommonJS and in worker threads', () => {
  assert.deepEqual([node('use.js'), node('use.cjs'), node('thread.js')], ['fail\n', 'fail\n', 'fail\nfail\n']);
});

test('its command checks the examples that come with it', () => {
  const examples = 'node_modules/groundcheck/examples';
  const printed = npm('exec', '--offline', '--', 'groundcheck', 'check', `${examples}/fsm/upload.json`);
  assert.match(printed, /^PASS /m);
});

test('its types hold in both kinds of module', () => {
  const flags = ['--strict', '--noEmit', '--module', 'node16', '--target', 'es2022'];
  assert.equal(node(at('node_modules/typescript/bin/tsc'), ...flags, 'typed.ts', 'typed.cts'), '');
});

test('publint and arethetypeswrong find nothing', async () => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer }, strict: true });
  assert.deepEqual(messages, []);
  assert.match(node(at('node_modules/@arethetypeswrong/cli/dist/index.js'), tarball), /No problems found/);
});

test("esbuild's bundles for Node find the installed wasm, or hold it themselves", async () => {
  for (const [entry, format, outfile] of [
    ['use.js', 'esm', 'out/a.js'],
    ['use.js', 'cjs', 'out/b.cjs'],
    ['use.cjs', 'cjs', 'out/c.cjs'],
  ]) {
    await bundle([entry], { platform: 'node', format, outfile });
    assert.equal(node(outfile), 'fail\n', outfile);
  }
  const elsewhere = folderWith({});
  const [embedded, bare] = [join(elsewhere, 'embedded.cjs'), join(elsewhere, 'bare.cjs')];
  await bundle(['embedded.js'], {
    platform: 'node',
    target: 'node20',
    outfile: embedded,
    loader: { '.wasm': 'binary' },
  });
  assert.equal(node(embedded), 'fail\n');
  await bundle(['use.js'], { platform: 'node', outfile: bare });
  assert.throws(() => node(bare), /could not load its WebAssembly.*Call init\(\)/s);
  copyFileSync(at('pkg/dist/groundcheck.wasm'), join(elsewhere, 'groundcheck.wasm'));
  assert.equal(node(bare), 'fail\n');
});

test("esbuild's bundles for a page and its worker load the wasm from beside them", async () => {
  await bundle(['page.js', 'worker.js'], { format: 'esm', outdir: 'by-esbuild' });
  writeFileSync(join(folder, 'by-esbuild/index.html'), SOURCES['index.html']);
  copyFileSync(at('pkg/dist/groundcheck.wasm'), join(folder, 'by-esbuild/groundcheck.wasm'));
  assert.equal(await verdictsInBrowser('by-esbuild'), 'fail fail');
});

test('Vite builds a page and its worker with no settings for the package', async () => {
  await vite({ root: folder, base: './', logLevel: 'error', build: { outDir: 'by-vite', assetsDir: '' } });
  assert.equal(await verdictsInBrowser('by-vite'), 'fail fail');
});
