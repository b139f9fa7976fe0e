// Running programs and talking to the person who started the script.

import { type SpawnSyncOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root: string = fileURLToPath(new URL('../..', import.meta.url));

/** A path in the checkout. */
export function at(...parts: string[]): string {
  return join(root, ...parts);
}

/** Goes to standard error, so that `npm pack --json` and the like stay readable. */
export function say(text: string): void {
  console.error(`==> ${text}`);
}

export function stop(text: string): never {
  console.error(`\nerror: ${text}`);
  process.exit(1);
}

export function executable(name: string): string {
  return process.platform === 'win32' ? `${name}.exe` : name;
}

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, executable(name))).find((path) => existsSync(path));
}

export function prependPath(folder: string): void {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH ?? ''}`;
}

/** Runs a program with its output shown, and tells whether it succeeded. */
export function attempt(program: string, args: string[], options: SpawnSyncOptions = {}): boolean {
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** Runs a program with its output shown, and ends the script if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  if (!attempt(program, args, options)) stop(`\`${[program, ...args].join(' ')}\` failed.`);
}

/** As `run`, while the script goes on. */
export async function start(program: string, args: string[]): Promise<void> {
  const [status] = await once(spawn(program, args, { cwd: root, stdio: ['ignore', 2, 2] }), 'exit');
  if (status !== 0) stop(`\`${[program, ...args].join(' ')}\` failed.`);
}

/** What a program prints, or `undefined` if it is missing or fails. */
export function output(program: string, args: string[]): string | undefined {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 26 });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/** Runs the program of a development dependency. */
export function runPackage(script: string, args: string[], options: SpawnSyncOptions = {}): void {
  run(process.execPath, [at('node_modules', script), ...args], options);
}
