// State that outlasts the page: in the browser's storage, and in a share link. Both formats carry a version.

import { type SavedState, stateFrom } from './saved-state.ts';

/** Browsers already hold saved state under this key, so it must not change. */
const STATE_KEY = 'groundcheck.work';
const VERSION = 1;
/** A short link can unpack to gigabytes. */
const MAX_SHARED_BYTES = 16 << 20;

/** Storage may be full or forbidden, and the page works without it. */
export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns false if the browser did not store the value. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

export function saveState(state: SavedState): boolean {
  return remember(STATE_KEY, JSON.stringify({ version: VERSION, ...state }));
}

export function loadState(): SavedState | undefined {
  try {
    const saved = JSON.parse(recall(STATE_KEY) ?? 'null');
    return saved?.version === VERSION ? stateFrom(saved) : undefined;
  } catch {
    return undefined;
  }
}

/** `#v1=`, and the state as JSON, deflated and in base64url. */
export async function fragmentOf(state: SavedState): Promise<string> {
  const packed = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream('deflate-raw'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#v${VERSION}=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** Nothing if the fragment is no share link. It rejects, with a sentence for the user, if it is a bad one. */
export async function stateInFragment(fragment: string): Promise<SavedState | undefined> {
  const [, version, data = ''] = /^#v(\d+)=(.*)/.exec(fragment) ?? [];
  if (version === undefined) return undefined;
  if (Number(version) !== VERSION) throw new Error('This link was made by a later version of the playground.');
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_SHARED_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll('-', '+').replaceAll('_', '/')), (mark) => mark.charCodeAt(0));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw')).pipeThrough(limit);
    return stateFrom(await new Response(unpacked).json());
  } catch {
    throw new Error(
      size > MAX_SHARED_BYTES
        ? 'This link holds more than 16 MiB.'
        : 'This link is damaged or cut short. Ask for it again.',
    );
  }
}
