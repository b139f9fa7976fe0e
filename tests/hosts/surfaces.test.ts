// The released interfaces. A line in tests/promised/ is for good: an update only adds.

import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import * as library from 'groundcheck';
import { at } from '../../scripts/lib/shell.ts';
import { IS_UPDATING } from './support/command.ts';
import { SURFACES } from './support/surfaces.ts';

const lacking = (lines, others) => lines.filter((line) => !others.includes(line));
const kebab = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

for (const [name, list] of Object.entries(SURFACES)) {
  test(`the ${name} surface keeps its promises`, () => {
    const [path, now] = [at('tests/promised', `${name}.txt`), [...new Set(list())].sort()];
    const promised = existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split(/\r?\n/) : [];
    assert.deepEqual(lacking(promised, now), []);
    if (IS_UPDATING) writeFileSync(path, `${now.join('\n')}\n`);
    else assert.deepEqual(lacking(now, promised), []);
  });
}

test('the package and the component have the same functions', () => {
  const ofWit = SURFACES.wit().flatMap((item) => /^([\w-]+): func/.exec(item)?.[1] ?? []);
  const ofPackage = lacking(Object.keys(library), ['init', 'Workspace']).map(kebab);
  assert.deepEqual(ofWit.sort(), ofPackage.sort());
});

test('an option has one name in the package, the component and the command', () => {
  const [wit, flags] = [SURFACES.wit().join('\n'), SURFACES.command()];
  // The command takes these as arguments, works them out, or takes a list one item at a time.
  const notFlags = ['file', 'for-payload', 'handles', 'assumptions'];
  const verbs = {
    model: 'fsm check',
    convert: 'fsm convert',
    envelope: 'envelope verify',
    seal: 'envelope seal',
    record: 'record save',
    conversation: 'record messages',
    search: 'record search',
    registry: 'registry',
    paths: 'trace paths',
    rank: 'trace rank',
  };
  for (const [name, verb] of Object.entries(verbs)) {
    const { properties } = JSON.parse(readFileSync(at(`pkg/dist/schemas/${name}-options.json`), 'utf8'));
    const options = Object.keys(properties).map(kebab);
    const records = wit.match(new RegExp(`record (${name}${name === 'record' ? '|save' : ''})-options .*`, 'g'));
    assert.deepEqual(lacking(options, records.join().match(/[\w-]+(?=:)/g)), [], name);
    const ofVerb = flags.filter((line) => line.startsWith(`groundcheck ${verb} `)).join();
    assert.deepEqual(lacking(options, [...ofVerb.match(/(?<=--)[\w-]+/g), ...notFlags]), [], verb);
  }
});
