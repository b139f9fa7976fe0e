// The files that a check can look at.

import type { Content } from './input.js';

/** Gives a file's content, or nothing if there is no such file. */
export type FileReader = (path: string) => Content | null | undefined | Promise<Content | null | undefined>;

type Listing = Readonly<Record<string, Content | null>> | ReadonlyMap<string, Content | null>;

/** Each path, with its content or `null` if it has not been read. */
export type Files = Listing | Workspace;

/** Files that are kept between calls. A check asks `read` for the content that it needs and does not have. */
export class Workspace {
  /** @internal */
  readonly files = new Map<string, Content | null>();
  /**
   * The paths that were added or removed since the core was last told, if it has been.
   * @internal
   */
  changed?: Set<string>;
  readonly #read?: FileReader;

  constructor(files: Listing = {}, read?: FileReader) {
    for (const [path, content] of files instanceof Map ? files : Object.entries(files)) this.set(path, content);
    this.#read = read;
  }

  /** Adds or changes a file. With `null`, it is read when it is needed. */
  set(path: string, content: Content | null = null): this {
    const plain = plainPath(path);
    this.files.set(plain, content);
    this.changed?.add(plain);
    return this;
  }

  /** Removes a file, and tells whether it was there. */
  delete(path: string): boolean {
    this.changed?.add(plainPath(path));
    return this.files.delete(plainPath(path));
  }

  /**
   * A file's content, `undefined` if there is no such file, or `null` if there is no way to read it.
   * What is read is not kept, since a file that changes must not go on passing.
   * @internal
   */
  async content(path: string): Promise<Content | null | undefined> {
    const known = this.files.get(path);
    return known === null && this.#read ? ((await this.#read(path)) ?? undefined) : known;
  }
}

/**
 * A path as the core writes it in `needs`.
 * @internal
 */
export function plainPath(path: string): string {
  if (!/\\|(^|\/)\.?(\/|$)/.test(path)) return path;
  const parts = path.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
  return (/^[/\\]/.test(path) ? '/' : '') + parts.join('/') + (parts.length > 0 && /[/\\]$/.test(path) ? '/' : '');
}
