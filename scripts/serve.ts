// `npm start`, after the build: serves the page on localhost.

import { pageFolder } from './lib/paths.ts';
import { say, stop } from './lib/shell.ts';
import { serve } from './lib/static-server.ts';

const DEFAULT_PORT = 8080;

const asked = process.env.PORT;
const { url } = await serve(pageFolder, Number(asked || DEFAULT_PORT)).catch((error: Error) => {
  if (asked) stop(`Port ${asked} cannot be used: ${error.message}`);
  say(`Port ${DEFAULT_PORT} is taken, so another is used`);
  return serve(pageFolder, 0);
});
console.log(`\nThe playground is at ${url} (Ctrl-C stops it)`);
