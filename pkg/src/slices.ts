// Runs a check a slice at a time, so that it can report progress and be cancelled.

import type { Progress } from '../generated/types.js';

/** Options of work that may take long. */
export interface Control {
  /** Cancels the check, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called between slices, at most about a hundred times a second. A short check never calls it. */
  onProgress?: (progress: Progress) => void;
}

interface Check {
  step(): string | undefined;
  progress(): string;
  free(): void;
}

/** How long to work before the event loop gets a turn. */
const TURN_MS = 10;

/** `serve` gives the check what it has stopped to ask for. */
export async function runInSlices(
  check: Check,
  serve: () => Promise<void>,
  { signal, onProgress }: Control,
): Promise<string> {
  // The first slice always reports, so that any check with more than one shows some progress.
  for (let turnEnds = 0; ; ) {
    signal?.throwIfAborted();
    const report = check.step();
    if (report !== undefined) return report;
    const progress: Progress | null = JSON.parse(check.progress());
    if (progress === null) {
      await serve();
    } else if (performance.now() >= turnEnds) {
      onProgress?.(progress);
      await nextTurn();
      turnEnds = performance.now() + TURN_MS;
    }
  }
}

/** Not `setTimeout`, which browsers slow down to 4 ms, and to a second in a background tab. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
