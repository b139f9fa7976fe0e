// Loads the WebAssembly once, and keeps an instance of it that is fit for use.

import { createBindings } from '../generated/bindings.js';
import { load, loadOwn } from './load.js';

/** The compiled module, its bytes, a response that has them, or where to get them. */
// `object` stands for `WebAssembly.Module`, which a project without the DOM's types does not know.
export type WasmSource = object | Uint8Array | ArrayBuffer | Response | URL | string;

/** @internal */
export type Core = ReturnType<typeof createBindings>;

interface Instance {
  core: Core;
  memory: WebAssembly.Memory;
}

/** WebAssembly memory never shrinks, so an instance that has grown past this is let go. */
const MAX_KEPT_BYTES = 128 << 20;

let compiled: Promise<WebAssembly.Module> | undefined;
let current: Promise<Instance> | undefined;

/** Supplies the WebAssembly, for a host that cannot load `groundcheck.wasm` from beside this module. */
export async function init(source?: WasmSource | Promise<WasmSource>): Promise<void> {
  if (source !== undefined) {
    compiled = compile(source);
    current = undefined;
  }
  await withCore(() => undefined);
}

/**
 * Calls the core. After a trap its memory cannot be trusted, so the next call gets a new instance.
 * @internal
 */
export async function withCore<T>(use: (core: Core) => T | Promise<T>): Promise<T> {
  current ??= instantiate();
  const mine = current;
  const retire = (): void => {
    if (current === mine) current = undefined;
  };
  let instance: Instance | undefined;
  try {
    instance = await mine;
    return await use(instance.core);
  } catch (error) {
    // The core refuses an argument by throwing a string. A stack overflow is a RangeError.
    if (typeof error === 'string' && error.startsWith('not a ')) throw new TypeError(error);
    if (!instance || error instanceof WebAssembly.RuntimeError || error instanceof RangeError) retire();
    throw error;
  } finally {
    if (instance && instance.memory.buffer.byteLength > MAX_KEPT_BYTES) retire();
  }
}

async function instantiate(): Promise<Instance> {
  compiled ??= compile(loadOwn());
  const attempt = compiled;
  const module = await attempt.catch((cause: unknown) => {
    if (compiled === attempt) compiled = undefined;
    const advice = 'Call init() with the file that the package exports as groundcheck/groundcheck.wasm.';
    throw new Error(`groundcheck could not load its WebAssembly (${String(cause)}). ${advice}`, { cause });
  });
  const core = createBindings();
  const { memory } = await core({ module_or_path: module });
  return { core, memory };
}

async function compile(pending: WasmSource | Promise<WasmSource>): Promise<WebAssembly.Module> {
  const source = await pending;
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === 'string' || source instanceof URL) return compile(load(source));
  // By its shape, since the first mention of `Response` makes Node load its whole HTTP client.
  if (!('arrayBuffer' in source)) return WebAssembly.compile(source as BufferSource);
  const response = source as Response;
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const canStream = response.headers.get('content-type') === 'application/wasm';
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
