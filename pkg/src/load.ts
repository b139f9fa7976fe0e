// Finds and reads the WebAssembly, in Node and in browsers, bundled or not.

const isNode = (): boolean => globalThis.process?.versions?.node !== undefined;

/** By a name in a variable, so that a bundler for the browser does not try to resolve it. */
function builtIn<Module>(name: string): Module | Promise<Module> {
  // Test runners that sandbox CommonJS have no `import()`, and Node before 20.16 has nothing else.
  return (process.getBuiltinModule?.(name) as Module) ?? import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

/** @internal */
export async function load(place: URL | string): Promise<Uint8Array | Response> {
  const text = String(place);
  if (!isNode() || /^(https?|data|blob):/.test(text)) return fetch(place);
  const files = await builtIn<typeof import('node:fs/promises')>('node:fs/promises');
  return files.readFile(text.startsWith('file:') ? new URL(text) : text);
}

/**
 * The file beside this module, or beside the bundle that it is in. In Node, else the installed package's.
 * @internal
 */
export async function loadOwn(): Promise<Uint8Array | Response> {
  // Vite and webpack copy the file when they see this very expression. Outside a module there is no such URL.
  const beside = import.meta.url && new URL('./groundcheck.wasm', import.meta.url);
  if (!isNode()) return load(beside || 'groundcheck.wasm');
  return load(beside || `${__dirname}/groundcheck.wasm`).catch(async () => {
    const { createRequire } = await builtIn<typeof import('node:module')>('node:module');
    return load(createRequire(import.meta.url || __filename).resolve('groundcheck/groundcheck.wasm'));
  });
}
