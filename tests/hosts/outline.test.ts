// The definitions that the registry lists, against those in tree-sitter's tree.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compare } from '../../benches/outline/compare.ts';
import { LANGUAGES, languageOf } from '../../benches/outline/languages.ts';
import { treeSitterDefinitions } from '../../benches/outline/oracle.ts';
import { registry } from '../../benches/outline/product.ts';
import { at } from '../../scripts/lib/shell.ts';
import { folderWith } from './support/folder.ts';

const samples = at('tests', 'data', 'outline');
const sampleNames = readdirSync(samples);

/** The files that are not read cleanly, and each definition that is missed or invented. */
async function differencesIn(root: string): Promise<{ differences: string[]; compared: number }> {
  const differences: string[] = [];
  let compared = 0;
  for (const { path, definitions = [], readCleanly } of registry(root, 'definitions')) {
    if (!languageOf(path)) continue;
    if (!readCleanly) differences.push(`${path} is not read cleanly`);
    const expected = await treeSitterDefinitions(path, readFileSync(join(root, path), 'utf8'));
    if (!expected) continue;
    compared += 1;
    const { missed, invented } = compare(expected, definitions);
    differences.push(...missed.map(({ name, line }) => `${path}:${line} ${name} is missed`));
    differences.push(...invented.map(({ name, line }) => `${path}:${line} ${name} is invented`));
  }
  return { differences, compared };
}

test('awkward syntax in each language', async () => {
  assert.deepEqual(new Set(sampleNames.map(languageOf)), new Set(LANGUAGES));
  assert.deepEqual(await differencesIn(samples), { differences: [], compared: sampleNames.length });
});

test('a byte order mark and CRLF change no definition', () => {
  const onWindows = (name: string) => `\ufeff${readFileSync(join(samples, name), 'utf8').replaceAll('\n', '\r\n')}`;
  const saved = folderWith(Object.fromEntries(sampleNames.map((name) => [name, onWindows(name)])));
  const places = (root: string) =>
    registry(root, 'definitions').map((file) => file.definitions?.map(({ name, line }) => `${name}:${line}`));
  assert.deepEqual(places(saved), places(samples));
});

for (const folder of ['src', 'hosts', 'pkg/src', 'www/src', 'scripts']) {
  test(`this project's ${folder}`, async () => {
    const { differences, compared } = await differencesIn(at(folder));
    assert.ok(compared > 0);
    assert.deepEqual(differences, []);
  });
}
