// Node as the command's machine: the other half of `hosts/node/src/lib.rs`.

import { type Dirent, lstatSync, mkdirSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, isAbsolute, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { codeOf, forAppending, forReading, type Handle, inMemory, lock, replace, stream, writeAll } from './files.ts';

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

/** The command wants a failure as a string: the code, a space, and the cause without the path. */
function failingPlainly<Methods extends object>(methods: Methods): Methods {
  const wrap =
    (method: (...args: unknown[]) => unknown) =>
    (...args: unknown[]): unknown => {
      try {
        return method(...args);
      } catch (error) {
        throw `${codeOf(error)} ${(error as Error).message.replace(/^E\w+: |, \w+( '.*)?$/gs, '')}`;
      }
    };
  return Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, wrap(method)])) as Methods;
}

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

export function host(given?: Surroundings): object {
  const unsaved = given?.unsaved ?? new Map<string, string>();
  // The command knows only paths like Unix's, so it has `C:\a` as `/C:/a`.
  const own = (path: string): string => {
    const plain = IS_WINDOWS ? path.replace(/^.*\/(?=[a-z]:)/i, '') : path;
    return given && !isAbsolute(plain) ? `${given.folder}${sep}${plain}` : plain;
  };
  const textAt = (path: string): string | undefined => (unsaved.size > 0 ? unsaved.get(resolve(own(path))) : undefined);
  const open = (path: string, mode: 'read' | 'append' | 'lock'): Handle => {
    const text = mode === 'read' ? textAt(path) : undefined;
    return text === undefined
      ? { read: forReading, append: forAppending, lock }[mode](own(path))
      : inMemory(Buffer.from(text));
  };
  const list = (folder: string): string => {
    const entries = new Map(
      readdirSync(own(folder), { withFileTypes: true }).map((entry) => [entry.name, letter(entry)]),
    );
    for (const path of unsaved.keys()) if (dirname(path) === resolve(own(folder))) entries.set(basename(path), 'f');
    return Array.from(entries, ([name, kind]) => kind + name).join('/');
  };
  return failingPlainly({
    open: (path: string, mode: Parameters<typeof open>[1]) => failingPlainly(open(path, mode)),
    stdin: () => failingPlainly(given ? inMemory(Buffer.from(given.input ?? '')) : stream(0)),
    resolve(path: string): string {
      const real = textAt(path) === undefined ? realpathSync.native(own(path)) : resolve(own(path));
      return IS_WINDOWS ? `/${real.replaceAll('\\', '/')}` : real;
    },
    kind: (path: string) => (textAt(path) === undefined ? letter(lstatSync(own(path))) : 'f'),
    list,
    makeFolder: (path: string) => mkdirSync(own(path)),
    replace: (path: string, content: Uint8Array) => replace(own(path), content),
    attempt: (words: string[], seconds: number) =>
      output(
        process.execPath,
        [fileURLToPath(new URL('attempt.js', import.meta.url)), String(seconds), ...words],
        {},
      ).toString(),
    git: (folder: string, words: string[], input: Uint8Array) => output('git', words, { cwd: own(folder), input }),
    now: () => Date.now(),
    random: (bytes: Uint8Array) => bytes.set(crypto.getRandomValues(new Uint8Array(bytes.length))),
    write: given?.print ?? writeAll,
    isTerminal: (descriptor: number) => !given && load('node:tty').isatty(descriptor) === true,
    variable: (name: string) => process.env[name],
  });
}
