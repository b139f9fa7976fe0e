// `npx groundcheck`.

import { setFlagsFromString } from 'node:v8';
import { run } from './run.ts';

const words = process.argv.slice(2);
// A run uses a small part of the module, and the hook's is over before optimised code would pay.
if (process.versions.node.startsWith('20.') && words[0] === 'hook')
  setFlagsFromString('--wasm-lazy-validation --wasm-tiering-budget=100000000');
// All output is written by then, and ending at once does not wait for the compiler's threads.
run(words).then(process.exit, (error: unknown) => {
  console.error(`error: groundcheck could not finish: ${error}`);
  // To an agent host, 2 from a hook would block the call.
  process.exit(words[0] === 'hook' ? 1 : 2);
});
