// What users can write programs against, as one line for each promise.

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as library from 'groundcheck';
import { packageFolder } from '../../../scripts/lib/paths.ts';
import { at } from '../../../scripts/lib/shell.ts';
import { codes, command } from './command.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const oneLine = (text) => text.replace(/\s+/g, ' ').trim();

/** Each verb, argument, flag and choice in the help. */
function ofCommand(verbs = []) {
  const help = command([...verbs, '-h']).stdout;
  const name = ['groundcheck', ...verbs].join(' ');
  const section = (title) => new RegExp(`^${title}:\n((?: .*\n)+)`, 'm').exec(help)?.[1] ?? '';
  const titles = help.match(/^(?!Commands)[A-Z][\w ]+(?=:\n )/gm) ?? [];
  const entries = titles
    .map(section)
    .join('')
    .split(/\n(?= {2,6}[-<[])/)
    .filter(Boolean);
  const flags = entries.flatMap((entry) => {
    const [flag] = entry.trim().split(/\s{2,}/);
    const choices = /\[possible values: (.*?)\]/.exec(oneLine(entry))?.[1].split(', ');
    if (choices) return choices.map((choice) => `${name} ${flag.split(' ')[0]} ${choice}`);
    // An argument that has come to have a default can still be given.
    const given = flag === '[PATH]...' && entry.includes('[default:') ? [`${name} <PATH>...`] : [];
    return [`${name} ${flag}`, ...given];
  });
  const inner = section('Commands').match(/(?<=^ {2})(?!help)\w+/gm) ?? [];
  return [
    name,
    ...flags.filter((line) => !/--help$/.test(line)),
    ...inner.flatMap((verb) => ofCommand([...verbs, verb])),
  ];
}

/** An interface keeps its promise when it gains a base at the end of its list. */
function withEachStartOfItsBases(head) {
  const [name, bases] = head.split(/(?<=interface \w+) extends /);
  const all = bases?.match(/\w+(<.*?>)?/g) ?? [];
  return [name, ...all.map((_, index) => `${name} extends ${all.slice(0, index + 1).join(', ')}`)];
}

/** Each member of each type, so that one can be added. The types of the reports are among them. */
function ofPackage() {
  const folder = join(packageFolder, 'types');
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.d.ts'));
  const text = files.map((name) => read(folder, name).replace(/\/\*[\s\S]*?\*\//g, '')).join('\n');
  const declarations = text.split(/^(?=[a-z])/m).flatMap((declaration) => {
    const [, isValue, name] = /^(?:export )?(?:(declare \w+)|type|interface) (\w+)/.exec(declaration) ?? [];
    if (!name || (isValue && !(name in library))) return [];
    const choices = /^export type \w+ =[\s|]*(["'].*);/s.exec(declaration)?.[1].split('|');
    if (choices) return choices.map((choice) => `type ${name} = ${choice.trim()}`);
    const [, head, body] = /^(.*(?:interface|class) .*) \{\n([\s\S]*)\n\}\s*$/.exec(declaration) ?? [];
    if (!head) return oneLine(declaration);
    return [
      ...withEachStartOfItsBases(head),
      ...body.split(/\n(?= {4}[^\s}|])/).map((member) => `${name}.${oneLine(member)}`),
    ];
  });
  const { bin, exports } = JSON.parse(read(at('package.json')));
  const exported = read(folder, 'src/index.d.ts').match(/(?<=[{,] (?:type )?)\w+(?=,| \})/g);
  return [
    ...declarations.map((line) => line.replace(/^export (declare )?/, '')).filter((line) => !line.endsWith('.')),
    ...exported.map((name) => `export ${name}`),
    ...Object.keys(bin).map((name) => `program ${name}`),
    ...Object.keys(exports).map((path) => `path ${path}`),
    ...readdirSync(packageFolder).flatMap((name) => (/^groundcheck.*wasm$/.test(name) ? `path ./${name}` : [])),
    ...readdirSync(join(packageFolder, 'schemas')).map((name) => `schema ${name}`),
  ];
}

/** Each item whole: to a host, a record with one more field is another type. */
function ofComponent() {
  const text = read(at('wit/groundcheck.wit')).replace(/\/\/.*/g, '');
  return text.match(/^package .*|^ {4}(?:record|variant|enum|resource) [^}]*\}|^ {4}[\w-]+: func.*/gm).map(oneLine);
}

function ofServer() {
  const start = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const requests = [{ method: 'initialize', params: start }, { method: 'tools/list' }];
  const input = requests.map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`).join('');
  const { stdout } = spawnSync(process.execPath, [join(packageFolder, 'groundcheck-mcp.js')], {
    input,
    encoding: 'utf8',
  });
  return JSON.parse(stdout.split('\n')[1]).result.tools.flatMap(({ name, inputSchema: { properties, required } }) =>
    Object.entries(properties).map(
      ([key, { type }]) => `${name}(${key}${required?.includes(key) ? '' : '?'}: ${type})`,
    ),
  );
}

export const SURFACES = {
  command: ofCommand,
  npm: ofPackage,
  wit: ofComponent,
  mcp: ofServer,
  codes: () => codes().map(({ code, severity }) => `${code} ${severity}`),
};
