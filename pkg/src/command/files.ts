// Open files, as the command's WebAssembly uses them.

import {
  closeSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';

export interface Handle {
  /** Up to `length` bytes, and none at the end. */
  read(offset: number, length: number): Uint8Array;
  size(): number;
  append(bytes: Uint8Array): void;
  close(): void;
}

/** The most that one read gives, so that a short file needs no long buffer. */
const PIECE_BYTES = 1 << 20;
const RETRY_MS = 5;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** A pipe that another program has made non-blocking is not always ready. */
function whenReady(act: () => number): number {
  for (; ; pause(RETRY_MS)) {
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

/** With no position, it goes on where the last read ended. */
function readPiece(descriptor: number, length: number, position: number | null): Uint8Array {
  const buffer = Buffer.allocUnsafe(Math.min(length, PIECE_BYTES));
  const count = whenReady(() => readSync(descriptor, buffer, 0, buffer.length, position));
  return buffer.subarray(0, count);
}

/** It is read from start to end, so it may be a pipe. */
export function stream(descriptor: number): Handle {
  return {
    read: (_, length) => readPiece(descriptor, length, null),
    size: () => fstatSync(descriptor).size,
    append: (bytes) => writeAll(descriptor, bytes),
    close: () => closeSync(descriptor),
  };
}

export function forReading(path: string): Handle {
  return stream(openSync(path, 'r'));
}

export function forAppending(path: string): Handle {
  const descriptor = openSync(path, 'a+');
  return { ...stream(descriptor), read: (offset, length) => readPiece(descriptor, length, offset) };
}

export function inMemory(text: string): Handle {
  const bytes = Buffer.from(text);
  return {
    ...stream(-1),
    read: (offset, length) => bytes.subarray(offset, offset + length),
    size: () => bytes.length,
    close: () => {},
  };
}

/** Reads up to `most` bytes, and closes the file. */
export function readAll(file: Handle, most: number): Uint8Array {
  const pieces: Uint8Array[] = [];
  try {
    // A pipe has no size, and a file may have grown.
    const pieceBytes = file.size() || PIECE_BYTES;
    for (let done = 0; done < most; ) {
      const piece = file.read(done, Math.min(pieceBytes, most - done));
      if (piece.length === 0) break;
      pieces.push(piece);
      done += piece.length;
    }
  } finally {
    file.close();
  }
  return Buffer.concat(pieces);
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
