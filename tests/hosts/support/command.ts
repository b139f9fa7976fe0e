import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { nativeCommand, packageFolder } from '../../../scripts/lib/paths.ts';
import { at } from '../../../scripts/lib/shell.ts';

export function command(args, input = '', options = {}) {
  return spawnSync(nativeCommand, args, { input, encoding: 'utf8', maxBuffer: 1 << 28, ...options });
}

/** `{ maxStates: 5 }` as `--max-states 5`. */
export function flags(options) {
  const kebab = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return Object.entries(options).flatMap(([name, value]) => [
    `--${kebab(name)}`,
    ...(value === true ? [] : [String(value)]),
  ]);
}

/** The documentation of every finding code. */
export function codes() {
  return command(['explain', '--format', 'json'])
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A model whose search never ends by itself. */
export const ENDLESS = codes().find(({ code }) => code === 'SEARCH_INCOMPLETE').example;

/** The same through the package's program. */
export function inNode(args, input = '', options = {}) {
  const words = [join(packageFolder, 'groundcheck.cjs'), ...args];
  return spawnSync(process.execPath, words, { input, encoding: 'utf8', maxBuffer: 1 << 28, ...options });
}

/** For each run, its status and what it printed. */
export function underWasi(runs) {
  const args = [at('tests/hosts/support/wasi_host.py'), join(packageFolder, 'groundcheck.wasi.wasm')];
  return JSON.parse(
    execFileSync(process.env.TEST_PYTHON, args, { input: JSON.stringify(runs), encoding: 'utf8', maxBuffer: 1 << 28 }),
  );
}

/** The one switch that rewrites what tests hold the product against, in Rust too. */
export const IS_UPDATING = process.env.INSTA_UPDATE === 'always';
