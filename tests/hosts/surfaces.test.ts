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

/** The type of all requests is one line. Its promises are each verb's fields, so that a verb can gain one. */
function promisesIn(line) {
  // As with `Kind`, each choice is a promise, so that `check` can learn a new kind of input.
  const [, reports] = /^type CheckReport = (.*);$/.exec(line) ?? [];
  if (reports) return reports.split(' | ').map((report) => `type CheckReport = ${report}`);
  if (!line.startsWith('type AnyRequest = {')) return [line];
  return line.match(/\{.*?\}/g).flatMap((request) => {
    const [, verb] = /verb: "(\w+)"/.exec(request);
    return request.match(/\w+\??: [^;]+;/g).map((field) => `request ${verb}.${field}`);
  });
}

for (const [name, list] of Object.entries(SURFACES)) {
  test(`the ${name} surface keeps its promises`, () => {
    const [path, now] = [at('tests/promised', `${name}.txt`), [...new Set(list().flatMap(promisesIn))].sort()];
    const written = existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split(/\r?\n/) : [];
    const promised = written.flatMap(promisesIn);
    assert.deepEqual(lacking(promised, now), []);
    if (IS_UPDATING) writeFileSync(path, `${[...written, ...lacking(now, promised)].sort().join('\n')}\n`);
    else assert.deepEqual(lacking(now, promised), []);
  });
}

test('each function of the component is in the package', () => {
  const ofWit = SURFACES.wit().flatMap((item) => /^([\w-]+): func/.exec(item)?.[1] ?? []);
  assert.ok(ofWit.includes('run'));
  assert.deepEqual(lacking(ofWit, Object.keys(library).map(kebab)), []);
});

test('each option of a request is a flag of the same name', () => {
  const { oneOf: requests, definitions } = JSON.parse(readFileSync(at('pkg/dist/schemas/request.json'), 'utf8'));
  const commands = {
    check: 'check',
    checkClaims: 'claims check',
    listFiles: 'registry',
    checkSession: 'session check',
    auditSessions: 'session check',
    checkModel: 'fsm check',
    convertModel: 'fsm convert',
    replayLog: 'fsm replay',
    verifyEnvelope: 'envelope verify',
    sealEnvelope: 'envelope seal',
    checkReproduction: 'repro check',
    readConversation: 'record messages',
    // It has the options of `checkRecord` too.
    saveRecord: 'record save',
    searchRecords: 'record search',
    listPending: 'record pending',
    auditTrace: 'trace audit',
    resumeTrace: 'trace resume',
    appendTrace: 'trace append',
    repairTrace: 'trace repair',
    planPaths: 'trace paths',
    rankLines: 'trace rank',
  };
  // The command takes these as arguments, works them out, or shows a list's flag in the singular.
  const notFlags = ['file', 'for-payload', 'handles', 'assumptions'];
  const flags = SURFACES.command();
  const withOptions = requests.filter(({ properties }) => properties.options).map(({ properties }) => properties);
  const verbs = withOptions.map(({ verb }) => verb.const);
  assert.deepEqual(lacking(verbs, Object.keys(commands)), ['checkRecord', 'checkToolCall']);
  for (const { verb, options } of withOptions.filter(({ verb }) => verb.const in commands)) {
    const { properties = {} } = definitions[(options.allOf?.[0] ?? options).$ref.split('/').pop()];
    const ofVerb = flags.filter((line) => line.startsWith(`groundcheck ${commands[verb.const]} `)).join();
    const known = [...ofVerb.match(/(?<=--)[\w-]+/g), ...notFlags];
    assert.deepEqual(lacking(Object.keys(properties).map(kebab), known), [], verb.const);
  }
});
