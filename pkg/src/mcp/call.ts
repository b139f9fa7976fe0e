// A tool's inputs as a command line.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Surroundings } from '../command/host.ts';
import type { Tool } from './tools.ts';

/** As on Linux. */
const MAX_PATH_LENGTH = 4096;

/** With the links resolved in as much of it as exists. */
function real(path: string): string {
  return existsSync(path) || dirname(path) === path ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

/** The path as the command is to have it: from the root, which is the first folder, and never like a flag. */
function confined(path: string, folders: string[]): string {
  if (path.length > MAX_PATH_LENGTH)
    throw new Error(`A path has at most ${MAX_PATH_LENGTH} characters, and this has ${path.length}: ${path}`);
  const [root = ''] = folders;
  const target = real(resolve(root, path));
  const isInside = (folder: string): boolean =>
    !isAbsolute(relative(folder, target)) && relative(folder, target).split(sep)[0] !== '..';
  if (!folders.some(isInside))
    throw new Error(
      `${path} is outside the project. The server reads other folders only if it is started with --allow DIR.`,
    );
  // Reading a pipe can wait for ever, in a way that no cancellation ends.
  if (existsSync(target) && statSync(target).isFIFO()) throw new Error(`${path} is a pipe. Give a file or a folder.`);
  return isInside(root) ? (relative(root, target) || '.').replace(/^-/, './-') : target;
}

export function commandLine(
  tool: Tool,
  inputs: Record<string, unknown>,
  folders: string[],
): [string[], Omit<Surroundings, 'print'>] {
  const [root = ''] = folders;
  const { path, text, record, query, ...flags } = inputs;
  if ('text' in tool.inputs.properties && (path === undefined) === (text === undefined))
    throw new Error('Give one of path and text.');
  const lacking = tool.needs?.find((group) => group.every((name) => inputs[name] === undefined));
  if (lacking) throw new Error(`Give ${lacking.join(' or ')}.`);
  const unsaved = new Map<string, string>();
  const words = Object.entries(flags).flatMap(([name, value]): string[] => {
    const option = name === 'anchoredTo' ? 'path' : name.replace(/Text$/, '');
    const flag = `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === undefined || typeof value === 'boolean') return value ? [flag] : [];
    // `fsm replay` takes its log as an argument.
    const start = option === 'log' && tool.command[1] === 'replay' ? '' : `${flag}=`;
    if (name.endsWith('Text')) {
      unsaved.set(join(root, `<${name}>`), String(value));
      return [`${start}<${name}>`];
    }
    const schema = tool.inputs.properties[name];
    const isPath = (schema?.items ?? schema)?.format === 'path';
    const written = (item: unknown): string => {
      if (isPath) return confined(String(item), folders);
      return typeof item === 'object' ? JSON.stringify(item) : String(item);
    };
    const items = [value].flat().map(written);
    // The command takes the models to compose as further files, and not as the flag's values.
    if (name === 'compose') return items.length > 0 ? [flag, ...items] : [];
    return items.map((item) => start + item);
  });
  // A record can be written only inside the project itself.
  const subject =
    text !== undefined
      ? ['-']
      : path !== undefined
        ? [confined(String(path), tool.command[0] !== 'record' && tool.writes ? [root] : folders)]
        : [];
  const terms = String(query ?? '')
    .split(/\s+/)
    .map((term) => term.replace(/^-+/, ''))
    .filter(Boolean);
  return [
    [...tool.command, ...subject, ...terms, ...words, `--root=${root}`],
    { folder: root, input: record ? JSON.stringify(record) : (text as string), unsaved },
  ];
}
