// Open files, as the command's WebAssembly uses them.

import {
  closeSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';

export interface Handle {
  read(offset: number, buffer: Uint8Array): number;
  size(): number;
  append(bytes: Uint8Array): void;
  close(): void;
}

/** A lock that is older was left by a process that was killed. */
const STALE_MS = 30_000;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
}

/** A pipe that another program has made non-blocking is not always ready. */
function whenReady(act: () => number): number {
  for (; ; pause()) {
    try {
      return act();
    } catch (error) {
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) !== 'EAGAIN') throw error;
    }
  }
}

export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(descriptor, bytes, done));
}

/** It is read from start to end, so it may be a pipe. */
export function stream(descriptor: number, close: () => void = () => {}): Handle {
  return {
    read: (_, buffer) => whenReady(() => readSync(descriptor, buffer)),
    size: () => fstatSync(descriptor).size,
    append: (bytes) => writeAll(descriptor, bytes),
    close,
  };
}

export function forReading(path: string): Handle {
  const descriptor = openSync(path, 'r');
  return stream(descriptor, () => closeSync(descriptor));
}

export function inMemory(bytes: Buffer): Handle {
  return { ...stream(-1), read: (offset, buffer) => bytes.subarray(offset).copy(buffer), size: () => bytes.length };
}

/** Node has no file locks, so a folder beside the file stands for one. Closing gives it up. */
export function lock(path: string): Handle {
  const folder = `${path}.lock`;
  for (; ; pause()) {
    try {
      mkdirSync(folder);
      return stream(-1, () => rmSync(folder, { recursive: true, force: true }));
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      if (isStale(folder)) clear(folder);
    }
  }
}

function isStale(path: string): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return found !== undefined && Math.abs(Date.now() - found.mtimeMs) > STALE_MS;
}

/** One waiter at a time, or a second could remove the lock that the first has taken since. */
function clear(folder: string): void {
  const turn = `${folder}.clear`;
  try {
    mkdirSync(turn);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    if (isStale(turn)) rmSync(turn, { recursive: true, force: true });
    return;
  }
  try {
    if (!isStale(folder)) return;
    const found = lstatSync(folder, { throwIfNoEntry: false });
    // The native command's is an empty file.
    if (found?.isFile() && found.size === 0) rmSync(folder, { force: true });
    else if (found) rmdirSync(folder);
  } finally {
    rmSync(turn, { recursive: true, force: true });
  }
}

export function forAppending(path: string): Handle {
  const descriptor = openSync(path, 'a+');
  const held = lock(path);
  const close = (): void => {
    closeSync(descriptor);
    held.close();
  };
  return {
    ...stream(descriptor, close),
    read: (offset, buffer) => readSync(descriptor, buffer, 0, buffer.length, offset),
  };
}

export function replace(path: string, content: Uint8Array): void {
  const draft = `${path}.${crypto.randomUUID()}.tmp`;
  const descriptor = openSync(draft, 'wx');
  try {
    try {
      const mode = statSync(path, { throwIfNoEntry: false })?.mode;
      if (mode !== undefined) fchmodSync(descriptor, mode);
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
