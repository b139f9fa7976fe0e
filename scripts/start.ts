// `npm start`: builds only what the page needs, and serves it on localhost.

import { buildPage } from './lib/page.ts';
import { pageFolder } from './lib/paths.ts';
import { say, stop } from './lib/shell.ts';
import { serve } from './lib/static-server.ts';
import { ensureRust } from './lib/tools.ts';
import { bound, compile, compileBindgen, writeBindings } from './lib/wasm.ts';

const DEFAULT_PORT = 8080;

ensureRust();
await Promise.all([compile('playground', ['library']), compileBindgen()]);
// On localhost a module's size does not matter, so there is neither wasm-opt nor a smaller first module.
const library = bound('library');
writeBindings();
await buildPage(library);

const asked = process.env.PORT;
const { url } = await serve(pageFolder, Number(asked || DEFAULT_PORT)).catch((error: Error) => {
  if (asked) stop(`Port ${asked} cannot be used: ${error.message}`);
  say(`Port ${DEFAULT_PORT} is taken, so another is used`);
  return serve(pageFolder, 0);
});
console.log(`\nThe playground is at ${url} (Ctrl-C stops it)`);
