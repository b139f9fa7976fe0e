// Files and folders from the user's disk. A folder is only listed; nothing in it is read here.

import type { Folder } from './saved-state.ts';

/** No check looks inside these, and they can hold most of a project's files. The core decides on all the others. */
const UNLISTED = /^(?:.*?\/)??(?:node_modules|\.git\/(?:.*?\/)??objects)\//;
/** More than this is of no use in an editor. */
const MAX_OPENED_BYTES = 32 << 20;

/** Asks for a file, or for the files of a folder. */
export function choose(what: 'file' | 'folder', use: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', webkitdirectory: what === 'folder' });
  input.addEventListener('change', () => use([...(input.files ?? [])]));
  input.click();
}

/** Of the files that a folder chooser gave. */
export function folderOf(chosen: File[]): Folder {
  const files: Folder['files'] = new Map();
  for (const file of chosen) {
    const path = file.webkitRelativePath.split('/').slice(1).join('/') || file.name;
    const [unlisted] = UNLISTED.exec(path) ?? [];
    if (unlisted) files.set(unlisted, null);
    else files.set(path, file);
  }
  return { name: chosen[0]?.webkitRelativePath.split('/')[0] || 'Dropped files', files };
}

async function listed(top: FileSystemDirectoryEntry): Promise<Folder> {
  const [files, pending]: [Folder['files'], FileSystemDirectoryEntry[]] = [new Map(), [top]];
  const add = async (entry: FileSystemEntry): Promise<void> => {
    const path = entry.fullPath.slice(top.fullPath.length + 1);
    if (entry.isFile)
      files.set(path, await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)));
    else if (UNLISTED.test(`${path}/`)) files.set(`${path}/`, null);
    else pending.push(entry as FileSystemDirectoryEntry);
  };
  for (const folder of pending) {
    const reader = folder.createReader();
    const more = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let entries = await more(); entries.length > 0; entries = await more()) await Promise.all(entries.map(add));
  }
  return { name: top.name, files };
}

/** One file, or else a folder. Several files are taken as one. */
export async function droppedIn({ items, files }: DataTransfer): Promise<File | Folder | undefined> {
  const [entry] = [...items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry?.isDirectory);
  if (entry) return listed(entry as FileSystemDirectoryEntry);
  return files.length > 1 ? folderOf([...files]) : files[0];
}

/** A browser refuses a file that has changed since it was dropped. */
export function bytesOf(file: File | null | undefined): Promise<ArrayBuffer> | undefined {
  return file?.arrayBuffer().catch(() => {
    throw new Error(`${file.name} has changed or gone since it was dropped. Drop it again.`);
  });
}

/** It rejects, with a sentence for the user, for what is not text. */
export async function textOf(file: File): Promise<string> {
  if (file.size > MAX_OPENED_BYTES) throw new Error(`${file.name} has more than 32 MiB. Check it with the command.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[`${bytes.subarray(0, 2)}`] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new Error(`${file.name} is not text in UTF-8 or UTF-16. To have it hashed, drop it on Payload.`);
  }
}

/** The YAML files at the top of a folder, as one text. */
export async function contractsIn({ name, files }: Folder): Promise<string> {
  const chosen = [...files].flatMap(([path, file]) => (file && /^[^/]*\.ya?ml$/i.test(path) ? [file] : []));
  if (chosen.length === 0) throw new Error(`${name} has no YAML file at its top.`);
  return (await Promise.all(chosen.map(textOf))).join('\n---\n');
}
