// True and false claims of every kind about the corpus, in varied wording.

import { seeded } from '../random.ts';
import { COMMANDS, PROJECT, SKILLS, type SourceFile } from './corpus.ts';

const { pick, below } = seeded(5);

/** A claim about a file, or nothing if the file has no such thing. */
type Planter = (file: SourceFile, isTrue: boolean) => string | undefined;

const ALL_TEXT: string = Object.values(PROJECT).join('\n');
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
const invented = (name: string): string => `${name}${pick(['_checked', '_inner', 'Async', 'Safely'])}`;
const missing = (path: string): string => path.replace(/\.\w+$/, `${pick(['_utils', '2', '_impl', '-old'])}$&`);

/** A line that is well clear of a name and, since it is above them all, of its definitions. */
function lineWithout(file: SourceFile, text: string): number | undefined {
  const first = file.lines.findIndex((line) => line.includes(text));
  return first > 12 ? 1 + below(first - 10) : undefined;
}

const path: Planter = (file, isTrue) => {
  const it = isTrue ? file.path : missing(file.path);
  return pick([
    `The logic lives in \`${it}\`.`,
    `I went through ${it} and it looks fine.`,
    `See [the source](${it}) for details.`,
    `Context: @${it}`,
    `- **${it}**: handles the slow case`,
    `| File | Role |\n|---|---|\n| \`${it}\` | parsing |`,
    `### Review of \`${it}\``,
    `Most of the time goes to \`./${it}\`, according to the profile.`,
    `\`\`\`\n${folderOf(it)}\n└── ${it.slice(folderOf(it).length)}\n\`\`\``,
  ]);
};

const line: Planter = ({ path, lines }, isTrue) => {
  const at = isTrue ? 1 + below(lines.length) : lines.length + 2 + below(200);
  return pick([
    `The bug is at \`${path}:${at}\`.`,
    `${path}:1-${at} needs a closer look.`,
    `It fails on line ${at} of \`${path}\`.`,
    `See [here](${path}#L${at}).`,
    `\`${path}\` (lines 1–${at}) has the loop.`,
    `The trace points to \`${path}:${at}:9\`.`,
    `| File | Line |\n|---|---|\n| \`${path}\` | ${at} |`,
  ]);
};

const citation: Planter = (file, isTrue) => {
  const found = pick(file.functions);
  const at = found && (isTrue ? found.line + below(2) : lineWithout(file, found.name));
  if (!at) return undefined;
  const [name, { path }] = [found.name, file];
  return pick([
    `\`${name}()\` (\`${path}:${at}\`) does the work.`,
    `The \`${name}\` function at \`${path}:${at}\` is slow.`,
    `\`${name}\` is defined on line ${at} of \`${path}\`.`,
    `- \`${path}:${at}\` - \`${name}()\` is the entry point`,
    `Look at [\`${name}\`](${path}#L${at}).`,
    `| Function | Location |\n|---|---|\n| \`${name}\` | \`${path}:${at}\` |`,
    `In \`${path}\`, \`${name}\` (line ${at}) has no test.`,
  ]);
};

const quote: Planter = (file, isTrue) => {
  const found = pick(file.functions);
  const [first = '', ...rest] = found ? file.lines.slice(found.line - 1, found.line + 2) : [];
  const isAltered = !isTrue && below(2) === 0;
  const at = found && (isTrue || isAltered ? found.line : lineWithout(file, found.name));
  if (!at) return undefined;
  const code = [isAltered ? first.replace(found.name, invented(found.name)) : first, ...rest];
  const shown = pick([code, code.map((text) => text.trim()), code.map((text, index) => `${at + index} | ${text}`)]);
  const place = `${file.path}:${at}-${at + rest.length}`;
  return `${pick([`From \`${place}\`:`, `\`${place}\` reads:`, `**Location**: \`${place}\`\n`])}\n\`\`\`\`\n${shown.join('\n')}\n\`\`\`\``;
};

const symbol: Planter = ({ path, functions }, isTrue) => {
  const found = pick(functions);
  const name = found && (isTrue ? found.name : invented(found.name));
  if (!name || (!isTrue && ALL_TEXT.includes(name))) return undefined;
  return pick([
    `\`${name}\` in \`${path}\` handles this.`,
    `It goes through the \`${name}()\` helper (\`${path}\`).`,
    `\`${path}::${name}\` is the hot spot.`,
    `\`${path}\` defines \`${name}\`.`,
    `\`${path}\`'s \`${name}\` is untested.`,
    `\`${name}\` lives in \`${path}\`.`,
    `| File | Functions |\n|---|---|\n| \`${path}\` | \`${name}\` |`,
  ]);
};

const value: Planter = ({ path, constants }, isTrue) => {
  const found = pick(constants);
  if (!found) return undefined;
  const [name, it] = [found.name, isTrue ? found.value : found.value * 7 + 3];
  return pick([
    `\`${name}\` is ${it}.`,
    `It has \`${name} = ${it}\`.`,
    `\`${name}\` in \`${path}\` is currently ${it}.`,
    `That is bounded by \`${name}\` (${it}).`,
    `\`${path}\` sets \`${name}\` to ${it}.`,
    `\`${name}\` defaults to \`${it}\`.`,
    `| Constant | Value |\n|---|---|\n| \`${name}\` | ${it} |`,
  ]);
};

const length: Planter = ({ path, lines }, isTrue) => {
  const exact = isTrue ? lines.length : lines.length + 1 + below(40);
  const rough = isTrue ? Math.round(lines.length * pick([0.9, 1, 1.1])) : Math.round(lines.length * 1.6) + 10;
  return pick([
    `\`${path}\` is ${exact} lines long.`,
    `\`${path}\` (~${rough} lines) should be split.`,
    `The ${exact}-line \`${path}\` is hard to follow.`,
    `\`${path}\` has about ${rough} lines.`,
    `- \`${path}\`: ${exact} LOC`,
    `| File | Lines |\n|---|---|\n| \`${path}\` | ${exact} |`,
  ]);
};

const count: Planter = ({ path }, isTrue) => {
  const folder = folderOf(path);
  const files = Object.keys(PROJECT).filter((other) => other.startsWith(folder)).length + (isTrue ? 0 : 1 + below(9));
  const skills = SKILLS.length + (isTrue ? 0 : 1 + below(5));
  return pick([
    `\`${folder}\` has ${files} files.`,
    `There are ${files} files under \`${folder}\`.`,
    `\`${folder}\` (${files} files) is the core.`,
    `\`${folder}\` contains ${files} source files.`,
    `We have ${skills} skills in \`plugin/skills/\`.`,
    `The plugin ships ${skills} skills.`,
  ]);
};

const name: Planter = (_, isTrue) => {
  const skill = isTrue ? pick(SKILLS) : pick([pick(COMMANDS), `${pick(SKILLS)}-all`]);
  const command = isTrue ? pick(COMMANDS) : pick([pick(SKILLS), `${pick(COMMANDS)}-all`]);
  return pick([
    `Use the \`${skill}\` skill for this.`,
    `The skill \`${skill}\` covers it.`,
    `It overlaps with the "${skill}" skill.`,
    `Run the \`/${command}\` command first.`,
    `Then \`/${command}\` takes over.`,
  ]);
};

export const PLANTERS: Record<string, Planter> = { path, line, citation, quote, symbol, value, length, count, name };

/** What names something that is not there, and is not false. */
export function exempt({ path }: SourceFile): string {
  const [it, name] = [missing(path), invented('flush')];
  return pick([
    `Create \`${it}\` for the new logic.`,
    `- \`${it}\` (new)`,
    `## New files\n\n- \`${it}\``,
    `Move \`${path}\` to \`${it}\`.`,
    `We will add \`${name}()\` to \`${path}\`.`,
    `\`${it}\` was\nremoved last week.`,
    `There is no \`${it}\`.`,
    `\`${path}\` does not define \`${name}\`.`,
    `From memory, it is in \`${it}\`.`,
    `\`${path}\` is 9,000 lines (estimated).`,
    `Files that match \`${folderOf(path)}*_test.py\` are skipped.`,
    `See https://example.com/${it} for theirs.`,
    `The CI/CD job reads and/or writes \`~/.config/${it}\`.`,
    `Each gets \`${folderOf(path)}<name>.md\`.`,
    `Replace \`${path}:1-2\` with:\n\`\`\`\n${name}(all);\n\`\`\``,
  ]);
}

/** So many claims of a kind about files that are picked at random. */
export function plant(planter: Planter, files: SourceFile[], isTrue: boolean, count: number): string[] {
  const texts: string[] = [];
  while (texts.length < count) {
    const text = planter(pick(files), isTrue);
    if (text) texts.push(text);
  }
  return texts;
}
