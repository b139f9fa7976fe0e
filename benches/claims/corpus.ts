// Real code in three languages, with facts about it that are found without groundcheck.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { at } from '../../scripts/lib/shell.ts';

export interface Definition {
  name: string;
  line: number;
}

export interface SourceFile {
  path: string;
  lines: string[];
  /** The functions at the top level. */
  functions: Definition[];
  /** The constants that are set to a whole number. */
  constants: (Definition & { value: number })[];
}

const FUNCTION = /^(?:pub(?:\(\w+\))? |export )?(?:async )?(?:fn|def|function) (\w{4,})/;
const CONSTANT = /^(?:pub(?:\(\w+\))? |export )?(?:const )?([A-Z][A-Z_]{4,})(?:: \w+)? = ([1-9][\d_]*);?$/;

function filesIn(base: string, folders: string[], ending: string, prefix: string): SourceFile[] {
  const paths = folders.flatMap((folder) =>
    readdirSync(join(base, folder), { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`),
  );
  return paths
    .filter((path) => path.endsWith(ending))
    .sort()
    .map((path) => {
      const lines = readFileSync(join(base, path), 'utf8').replace(/\n$/, '').split('\n');
      const matches = (pattern: RegExp): (Definition & { value: number })[] =>
        lines.flatMap((text, index) => {
          const [, name, value] = pattern.exec(text) ?? [];
          return name ? [{ name, line: index + 1, value: Number(value?.replaceAll('_', '')) }] : [];
        });
      return { path: `${prefix}/${path}`, lines, functions: matches(FUNCTION), constants: matches(CONSTANT) };
    })
    .filter(({ lines }) => lines.length > 1);
}

const python: string = execFileSync('python3', ['-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))'])
  .toString()
  .trim();

/** This project's own code, and a part of Python's standard library. */
export const CORPUS: Record<string, SourceFile[]> = {
  Rust: filesIn(at(), ['src', 'hosts/cli/src'], '.rs', 'core'),
  TypeScript: filesIn(at(), ['pkg/src', 'scripts', 'www/src', 'benches'], '.ts', 'web'),
  Python: filesIn(python, ['asyncio', 'email', 'http', 'json', 'logging', 'multiprocessing', 'urllib'], '.py', 'lib'),
};

export const SKILLS: string[] = ['deploy', 'review-code', 'triage', 'write-tests'];
export const COMMANDS: string[] = ['scan', 'ship', 'bump-version'];

/** All of it as one project, with some skills and commands. */
export const PROJECT: Record<string, string> = Object.fromEntries([
  ...Object.values(CORPUS)
    .flat()
    .map(({ path, lines }) => [path, `${lines.join('\n')}\n`]),
  ...SKILLS.map((name) => [`plugin/skills/${name}/SKILL.md`, `# ${name}\n`]),
  ...COMMANDS.map((name) => [`plugin/commands/${name}.md`, `# ${name}\n`]),
]);
