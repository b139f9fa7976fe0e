// Node as the command's machine, with the methods that are called from `hosts/wasi/src/node.rs`.

import {
  type Dirent,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmdirSync,
  type Stats,
  unlinkSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, isAbsolute, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  codeOf,
  forAppending,
  forReading,
  type Handle,
  inMemory,
  pause,
  readAll,
  replace,
  stream,
  writeAll,
} from './files.ts';
import type { Machine } from './module.ts';

/** What a server gives the command in place of its own process's. */
export interface Surroundings {
  folder: string;
  input?: string;
  /** Texts that count in place of what the disk has, by absolute path. */
  unsaved?: ReadonlyMap<string, string>;
  print(descriptor: number, bytes: Uint8Array): void;
}

/** For the modules that few runs need, and that take a while to load. */
const load: NodeJS.Require = createRequire(import.meta.url);
const IS_WINDOWS = process.platform === 'win32';

function letter(entry: Stats | Dirent): string {
  return entry.isFile() ? 'f' : entry.isDirectory() ? 'd' : entry.isSymbolicLink() ? 'l' : 'o';
}

function output(program: string, words: string[], options: { cwd?: string; input?: Uint8Array }): Buffer {
  // A partial clone would otherwise go to the network for what it lacks.
  const env = program === 'git' ? { ...process.env, GIT_NO_LAZY_FETCH: '1' } : process.env;
  const { spawnSync }: typeof import('node:child_process') = load('node:child_process');
  const { error, status, stdout, stderr } = spawnSync(program, words, { ...options, env, maxBuffer: 1 << 30 });
  if (status !== 0) throw new Error(error ? `${program} cannot be run: ${codeOf(error)}` : stderr.toString().trim());
  return stdout;
}

/** `words` are the command line, without the program's name. */
export function host(words: string[], given?: Surroundings): Machine {
  const unsaved = given?.unsaved ?? new Map<string, string>();
  // The command knows only paths like Unix's, so it has `C:\a` as `/C:/a`.
  const own = (path: string): string => {
    const plain = IS_WINDOWS ? path.replace(/^.*\/(?=[a-z]:)/i, '') : path;
    return given && !isAbsolute(plain) ? `${given.folder}${sep}${plain}` : plain;
  };
  const textAt = (path: string): string | undefined => (unsaved.size > 0 ? unsaved.get(resolve(own(path))) : undefined);
  const open = (path: string, mode: 'r' | 'a+'): Handle => {
    if (mode === 'a+') return forAppending(own(path));
    const text = textAt(path);
    return text === undefined ? forReading(own(path)) : inMemory(text);
  };
  // Standard input is number 0. A file that is closed keeps its number, since a run opens few in this way.
  const handles: Handle[] = [given ? inMemory(given.input ?? '') : stream(0)];
  const handle = (number: number): Handle => handles[number] as Handle;
  const list = (folder: string): [string, string][] => {
    const entries = new Map(
      readdirSync(own(folder), { withFileTypes: true }).map((entry) => [entry.name, letter(entry)]),
    );
    for (const path of unsaved.keys()) if (dirname(path) === resolve(own(folder))) entries.set(basename(path), 'f');
    return [...entries];
  };
  return {
    words: () => ['groundcheck', ...words],
    open: (path: string, mode: 'r' | 'a+') => handles.push(open(path, mode)) - 1,
    read: (number: number, offset: number, length: number) => handle(number).read(offset, length),
    size: (number: number) => handle(number).size(),
    append: (number: number, bytes: Uint8Array) => handle(number).append(bytes),
    close: (number: number) => handle(number).close(),
    readFile: (path: string, most: number) => readAll(open(path, 'r'), most),
    resolve(path: string): string {
      const real = textAt(path) === undefined ? realpathSync.native(own(path)) : resolve(own(path));
      return IS_WINDOWS ? `/${real.replaceAll('\\', '/')}` : real;
    },
    kind: (path: string) => (textAt(path) === undefined ? letter(lstatSync(own(path))) : 'f'),
    status(path: string): [letter: string, size: number, ageMs: number] {
      const found = lstatSync(own(path));
      return [letter(found), found.size, Math.round(Math.abs(Date.now() - found.mtimeMs))];
    },
    list,
    makeFolder: (path: string) => mkdirSync(own(path)),
    removeFolder: (path: string) => rmdirSync(own(path)),
    removeFile: (path: string) => unlinkSync(own(path)),
    replace: (path: string, content: Uint8Array) => replace(own(path), content),
    attempt: (command: string[], seconds: number) =>
      output(
        process.execPath,
        [fileURLToPath(new URL('attempt.js', import.meta.url)), String(seconds), ...command],
        {},
      ),
    git: (folder: string, args: string[], input: Uint8Array) => output('git', args, { cwd: own(folder), input }),
    now: () => Date.now(),
    pause,
    random: (length: number) => crypto.getRandomValues(new Uint8Array(length)),
    write: given?.print ?? writeAll,
    isTerminal: (descriptor: number) => !given && load('node:tty').isatty(descriptor) === true,
    variable: (name: string) => process.env[name],
  };
}
