// Where a document is, and whether it is of a kind that is checked.

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';

/** A document as it was when it last changed. */
export interface Document {
  uri: string;
  version: number;
  path?: string;
  text: string;
  isMarkdown: boolean;
}

const MARKDOWN = ['.md', '.markdown', '.mdx'];
const DIAGRAMS = ['.mmd', '.mermaid', '.puml', '.plantuml', '.pu', '.iuml', '.wsd', '.dot', '.gv'];
const MODELS_AND_DATA = [...DIAGRAMS, '.json', '.jsonl', '.yaml', '.yml'];

/** With its links resolved, as far as it exists. */
function realFolder(folder: string): string {
  if (existsSync(folder)) return realpathSync(folder);
  return dirname(folder) === folder ? folder : join(realFolder(dirname(folder)), basename(folder));
}

/** With the links in its folder resolved, as the command has it. Nothing for one that is not on this machine. */
export function pathOf(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri);
    return join(realFolder(dirname(path)), basename(path));
  } catch {
    return undefined;
  }
}

/** The same for a folder, whose own link is resolved too. */
export function folderOf(uri: string): string | undefined {
  const inside = pathOf(`${uri.replace(/\/$/, '')}/file`);
  return inside && dirname(inside);
}

function isMarkdown({ uri, languageId }: TextDocument): boolean {
  return languageId === 'markdown' || MARKDOWN.includes(extname(uri).toLowerCase());
}

export function isCheckable(document: TextDocument): boolean {
  return (
    isMarkdown(document) ||
    MODELS_AND_DATA.includes(extname(document.uri).toLowerCase()) ||
    ['mermaid', 'json'].includes(document.languageId) ||
    document.getText().includes('createMachine')
  );
}

export function snapshotOf(document: TextDocument, path?: string): Document {
  const { uri, version } = document;
  return { uri, version, path, text: document.getText(), isMarkdown: isMarkdown(document) };
}
