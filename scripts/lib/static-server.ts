// Serves the files of one folder to this machine only.

import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** The page has the same in its HTML, but only a header reaches its worker. */
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; img-src 'self'";

function contentOf(folder: string, name: string): Buffer | undefined {
  try {
    // Only a name that the folder lists is read, so no request can lead outside it.
    return readdirSync(folder).includes(name) ? readFileSync(join(folder, name)) : undefined;
  } catch {
    return undefined; // The folder is being built again.
  }
}

/** Port 0 takes any free one. `base` is the path under which the files are. */
export function serve(folder: string, port: number, base = '/'): Promise<{ server: Server; url: string }> {
  const server = createServer((request, response) => {
    const name = request.url?.slice(base.length).split('?')[0] || 'index.html';
    const content = request.url?.startsWith(base) ? contentOf(folder, name) : undefined;
    const type = (content && TYPES[extname(name)]) ?? 'text/plain';
    response.writeHead(content ? 200 : 404, {
      'content-type': type,
      'cache-control': 'no-cache',
      'content-security-policy': POLICY,
    });
    response.end(content ?? 'Not found');
  });
  return new Promise((resolve, reject) => {
    server.once('error', reject);
    server.listen(port, '127.0.0.1', () => {
      resolve({ server, url: `http://localhost:${(server.address() as AddressInfo).port}${base}` });
    });
  });
}
