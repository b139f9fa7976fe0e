// Each limit from both sides in the WebAssembly, in a process whose memory and time are capped.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { at } from '../../scripts/lib/shell.ts';

const PAGES_IN_MIB = 16;

function capped(name, mebibytes = 1536) {
  const flags = [`--wasm-max-mem-pages=${mebibytes * PAGES_IN_MIB}`, '--max-old-space-size=1024', '--import', 'tsx'];
  const script = at('tests/hosts/support/at-limits.ts');
  const run = spawnSync(process.execPath, [...flags, script, name], { encoding: 'utf8', timeout: 600_000 });
  assert.deepEqual([run.stderr, run.stdout, run.status], ['', 'held\n', 0]);
}

test('an input of 256 MiB', () => capped('input'));
test('a log that is longer than that', () => capped('log'));
test('a session that is longer than that', () => capped('session'));
test('nesting of 64', () => capped('nesting'));
test('5,000,000 configurations', () => capped('configurations'));
test('a search that meets its budget of 1 GiB', () => capped('budget', 2048));
test('a search that the host refuses memory', () => capped('refused', 64));
test('1,000,000 paths', () => capped('paths'));
test('one instance answers on after bad input of every kind', () => capped('recovery', 128));
test('memory stays flat over 100,000 calls', () => capped('flat', 128));
