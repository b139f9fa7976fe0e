// The page's end of the worker.

import type { Progress } from 'groundcheck';
import type { Reply, Request, Result } from './protocol.ts';
import type { Folder, PrivateState, SavedState } from './saved-state.ts';

export interface Listener {
  progress(progress: Progress): void;
  result(result: Result): void;
  error(message: string): void;
}

export class Checker {
  #worker?: Worker;
  /** The folder that the worker has, which need not be sent again. */
  #folder?: Folder;
  #newest = 0;
  readonly #listener: Listener;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Replaces any check that is under way. */
  check(state: SavedState, { folder, ...rest }: PrivateState, maxStates?: number): void {
    this.#worker ??= this.#start();
    const request: Request = {
      id: ++this.#newest,
      work: state,
      ...rest,
      maxStates,
      folder: folder === this.#folder ? undefined : (folder ?? null),
    };
    this.#folder = folder;
    this.#worker.postMessage(request);
  }

  /** No answer to an earlier request is passed on. */
  forget(): void {
    this.#newest++;
  }

  /** Ending the worker also stops work that cannot be interrupted, and gives its memory back. */
  cancel(): void {
    this.forget();
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#folder = undefined;
  }

  #start(): Worker {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => {
      if (data.id !== this.#newest) return;
      if ('progress' in data) this.#listener.progress(data.progress);
      else if ('result' in data) this.#listener.result(data.result);
      else this.#listener.error(`Nothing was checked. ${data.error}`);
    });
    worker.addEventListener('error', () => {
      this.cancel();
      this.#listener.error('The checker could not be started. The page must be served over HTTP, with all its files.');
    });
    return worker;
  }
}
