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

export async function runInSlices(check: Check, { signal, onProgress }: Control): Promise<string> {
  try {
    // The first slice always reports, so that any check with more than one shows some progress.
    for (let turnEnds = 0; ; ) {
      signal?.throwIfAborted();
      const report = check.step();
      if (report !== undefined) return report;
      if (performance.now() < turnEnds) continue;
      onProgress?.(JSON.parse(check.progress()));
      await nextTurn();
      turnEnds = performance.now() + TURN_MS;
    }
  } finally {
    release(check);
  }
}

function release(check: Check): void {
  try {
    check.free();
  } catch {
    // Only after a trap, which is the error to report. The whole instance is then dropped.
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
