// Quick fixes: a citation that has moved, and a path that is nearly right.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { TextEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Finding, Location } from '../../generated/types.js';
import { pathOf, rangeOf } from './diagnostics.ts';

export interface Fix {
  title: string;
  edits: TextEdit[];
}

/** `before` is the text in front of the match, back to the start of the search. */
type Replace = (match: RegExpExecArray, before: string) => string;

/** Each match in the finding's own words, since a link says things twice, or else the first on its lines. */
function replacing(document: TextDocument, location: Location, pattern: RegExp, title: string, by: Replace): Fix[] {
  const { start, end } = rangeOf(location);
  const editsIn = (from: number, to: number): TextEdit[] =>
    [...document.getText().slice(from, to).matchAll(pattern)].map((match) => ({
      range: {
        start: document.positionAt(from + match.index),
        end: document.positionAt(from + match.index + match[0].length),
      },
      newText: by(match, match.input.slice(0, match.index)),
    }));
  const own = editsIn(document.offsetAt(start), document.offsetAt(end));
  const onLines = (): TextEdit[] =>
    editsIn(
      document.offsetAt({ line: start.line, character: 0 }),
      document.offsetAt({ line: end.line + 1, character: 0 }),
    );
  const edits = own.length > 0 ? own : onLines().slice(0, 1);
  return edits.length > 0 ? [{ title, edits }] : [];
}

/** Where a path from the project's root is, if that root is this folder or one above it. */
function located(path: string, folder: string): string | undefined {
  if (existsSync(join(folder, path))) return join(folder, path);
  return dirname(folder) === folder ? undefined : located(path, dirname(folder));
}

function lineCount(path: string | undefined): number {
  return path ? readFileSync(path, 'utf8').trimEnd().split('\n').length : Number.POSITIVE_INFINITY;
}

export function fixesFor({ code, message, location, evidence }: Finding, document: TextDocument): Fix[] {
  if (!location || typeof evidence.path !== 'string') return [];
  const [named, folder] = [evidence.path, dirname(pathOf(document.uri) ?? '')];
  const [cited, real] = [/cited at lines? (\d+)/.exec(message)?.[1], evidence.line];
  if (code === 'CITATION_MOVED' && cited && typeof real === 'number') {
    const pattern = new RegExp(
      `(?<=[:L]|(?<!\\w)\\(|lines? |line":\\s*"?)${cited}(?:( ?[-–] ?L?| to )(\\d+))?(?!\\d)`,
      'gi',
    );
    const endFor = (last: number): number =>
      Math.max(real, Math.min(last + real - Number(cited), lineCount(located(named, folder))));
    const by: Replace = ([, dash, last]) => `${real}${dash ? dash + endFor(Number(last)) : ''}`;
    return replacing(document, location, pattern, `Cite line ${real}`, by);
  }
  if (code !== 'PATH_NOT_FOUND') return [];
  const escaped = named.replace(/[^\w/]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return ((evidence.near ?? []) as string[]).flatMap((near) => {
    // A link leads from the document's own folder.
    const target = located(near, folder);
    const linked = (target ? relative(folder, target).replaceAll(sep, '/') : near).replaceAll(' ', '%20');
    const by: Replace = (_, before) => (/\]\(<?$/.test(before) ? linked : near);
    return replacing(document, location, new RegExp(escaped, 'g'), `Change to ${near}`, by);
  });
}
