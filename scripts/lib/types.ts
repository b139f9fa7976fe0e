// Writes the package's TypeScript types from the JSON Schemas of the Rust types.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, type JSONSchema } from 'json-schema-to-typescript';
import { generatedFolder, nativeCommand, packageFolder } from './paths.ts';
import { output, stop } from './shell.ts';

function schemaOutput(...args: string[]): string {
  return output(nativeCommand, ['schema', ...args]) ?? stop(`\`groundcheck schema ${args.join(' ')}\` failed.`);
}

/** The generator copies a type for each reference that has a description of its own, so those lose theirs. */
function withPlainReferences(_key: string, value: unknown): unknown {
  const schema = value as JSONSchema | null;
  return schema?.allOf?.length === 1 ? schema.allOf[0] : value;
}

export async function buildTypes(): Promise<void> {
  const definitions: Record<string, JSONSchema> = {};
  for (const name of schemaOutput().split('\n')) {
    const text = schemaOutput(name);
    writeFileSync(join(packageFolder, 'schemas', `${name}.json`), `${text}\n`);
    // The MCP server makes its tools from it.
    if (name === 'request') writeFileSync(join(generatedFolder, 'request.json'), text);
    // Only those of Rust types have a title. `#` is such a type where it holds itself.
    const { title } = JSON.parse(text) as JSONSchema;
    if (!title) continue;
    const named = text.replaceAll('"$ref": "#"', `"$ref": "#/definitions/${title}"`);
    const { $schema: _, definitions: nested, ...schema } = JSON.parse(named, withPlainReferences) as JSONSchema;
    Object.assign(definitions, nested, { [title]: schema });
  }
  const options = { bannerComment: '', additionalProperties: false, unreachableDefinitions: true, unknownAny: true };
  const source = await compile({ type: 'object', definitions }, 'Definitions', options);
  const withoutWrapper = source
    .replace(/export interface Definitions \{\}\n/, '')
    .replace(/^ \*\n \* This interface was referenced by.*\n.*\n/gm, '');
  writeFileSync(join(generatedFolder, 'types.ts'), withoutWrapper);
}
