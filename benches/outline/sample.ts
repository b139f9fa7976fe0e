// A sample of real source files in each language, spread over repositories and the same on every run.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { at } from '../../scripts/lib/shell.ts';
import { fetchMissingCommits, git, type SetName } from '../clones.ts';
import { seeded } from '../random.ts';
import { repositoriesOf, scratch } from '../real-text/repositories.ts';
import { type Language, languageOf } from './languages.ts';
import { type Expected, treeSitterDefinitions } from './oracle.ts';

/** A repository at one commit. */
interface Source {
  repository: string;
  commit: string;
}

export interface Tree extends Source {
  root: string;
  paths: string[];
}

export interface SampledFile {
  repository: string;
  path: string;
  text: string;
  expected: Expected;
}

export interface Sample {
  files: SampledFile[];
  /** How many more were drawn, and left out since tree-sitter finds an error in them. */
  leftOut: number;
}

/** One larger file, which is most often generated, would outweigh the rest of a sample. */
const MOST_BYTES = 100_000;
/** Neither is the work of the repository's authors. */
const COPIED_OR_MINIFIED = /(^|\/)(node_modules|vendor)\/|[.-]min\.js$/;

function sourcesOf(set: SetName): Source[] {
  const shared = repositoriesOf(set).map((listed) => ({
    repository: listed.repository,
    commit: listed.group === 'docs' ? listed.commit : (listed.documents[0]?.textAt ?? ''),
  }));
  // These make up for the languages of which a set has few files.
  const further: (Source & { set: SetName })[] = JSON.parse(
    readFileSync(at('benches', 'outline', 'repositories.json'), 'utf8'),
  );
  return [...shared, ...further.filter((source) => source.set === set)];
}

/** Fetches the repositories if that has not been done, and lists the files that may be drawn. */
export function treesOf(set: SetName): Tree[] {
  return sourcesOf(set).map(({ repository, commit }) => {
    const root = join(scratch, 'clones', repository);
    fetchMissingCommits(repository, [commit], root);
    const paths = git(root, 'ls-tree', '-r', '-l', '-z', commit)
      .split('\0')
      .flatMap((entry) => {
        // A mode that starts with 100 is that of a regular file, and not of a link.
        const [, size, path] = /^100\d+ blob \w+ +(\d+)\t(.*)$/.exec(entry) ?? [];
        return path && Number(size) > 0 && Number(size) <= MOST_BYTES && !COPIED_OR_MINIFIED.test(path) ? [path] : [];
      });
    return { repository, commit, root, paths };
  });
}

/** Takes one file from each repository in turn, until there are `size` of them or none is left. */
export async function draw(trees: Tree[], language: Language, size: number): Promise<Sample> {
  const random = seeded(1);
  const sample: Sample = { files: [], leftOut: 0 };
  const turns = trees.map((tree) => ({ ...tree, paths: tree.paths.filter((path) => languageOf(path) === language) }));
  for (let tree = turns.shift(); tree && sample.files.length < size; tree = turns.shift()) {
    if (tree.paths.length === 0) continue;
    const [path = ''] = tree.paths.splice(random.below(tree.paths.length), 1);
    const text = git(tree.root, 'show', `${tree.commit}:${path}`);
    const expected = await treeSitterDefinitions(path, text);
    if (expected) sample.files.push({ repository: tree.repository, path, text, expected });
    else sample.leftOut += 1;
    turns.push(tree);
  }
  return sample;
}
