// The command's WebAssembly, for this process or on behalf of a server.

import { readFileSync } from 'node:fs';
import { createBindings } from '../../generated/command.js';
import type { Outline, Report } from '../../generated/types.js';
import { host, type Surroundings } from './host.ts';

let compiled: WebAssembly.Module | undefined;

/** A new one for each run, as a process would be: nothing is left of a trap, or of a large search. */
async function instance(): Promise<ReturnType<typeof createBindings>> {
  compiled ??= new WebAssembly.Module(readFileSync(new URL('command.wasm', import.meta.url)));
  const core = createBindings();
  await core({ module_or_path: compiled });
  return core;
}

/** Gives the exit status. */
export async function run(words: string[], given?: Surroundings): Promise<number> {
  return (await instance()).run(['groundcheck', ...words], host(given));
}

/** What a command prints. If that is nothing, it rejects with the command's complaint. */
export async function printedBy(words: string[], given: Omit<Surroundings, 'print'>): Promise<string> {
  const [out, complaints]: [Buffer[], Buffer[]] = [[], []];
  await run(words, {
    ...given,
    print: (descriptor, bytes) => (descriptor === 1 ? out : complaints).push(Buffer.from(bytes)),
  });
  if (out.length === 0) throw new Error(Buffer.concat(complaints).toString().trim());
  return Buffer.concat(out).toString();
}

export async function reportsOf(
  words: string[],
  given: Omit<Surroundings, 'print'>,
): Promise<{ report: Report; outline: Outline }[]> {
  const [lines, core] = [(await printedBy([...words, '--format=json'], given)).trimEnd().split('\n'), await instance()];
  return lines.map((line) => ({ report: JSON.parse(line), outline: JSON.parse(core.outline(line) ?? 'null') }));
}
