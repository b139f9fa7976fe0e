// `groundcheck-mcp`: the checks as tools, on standard input and output.

import { realpathSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import { printedBy, reportsOf } from '../command/run.ts';
import { commandLine } from './call.ts';
import { compact, type Page } from './compact.ts';
import { TOOLS } from './tools.ts';

/** The package's, which the build puts in. */
declare const VERSION: string;

const USAGE = `Usage: groundcheck-mcp [--root DIR] [--allow DIR]...
  --root   the project's folder [default: .]
  --allow  another folder that may be read, such as the one with the session logs`;

const PAGE = {
  offset: z.int().min(0).default(0).describe('The nextOffset of the page before'),
  limit: z.int().min(1).max(200).default(25),
};

/** The root comes first. */
function allowedFolders(): string[] {
  try {
    const { values } = parseArgs({
      options: { root: { type: 'string' }, allow: { type: 'string', multiple: true }, help: { type: 'boolean' } },
    });
    if (!values.help) return [values.root ?? '.', ...(values.allow ?? [])].map((folder) => realpathSync(folder));
  } catch (error) {
    console.error(`error: ${(error as Error).message}\n\n${USAGE}`);
    process.exit(2);
  }
  console.log(USAGE);
  process.exit(0);
}

const folders = allowedFolders();
const server = new McpServer({ name: 'groundcheck', version: VERSION });
const said = (text: string): { content: [{ type: 'text'; text: string }] } => ({ content: [{ type: 'text', text }] });

for (const [name, tool] of Object.entries(TOOLS)) {
  const annotations = { readOnlyHint: !tool.writes, destructiveHint: false, openWorldHint: false };
  // An input that is not known is refused, since a misspelt one could turn a question into a pass.
  const { shape } = z.fromJSONSchema({ type: 'object', ...tool.inputs } as z.core.JSONSchema.JSONSchema) as z.ZodObject;
  const inputSchema = z.strictObject({ ...shape, ...PAGE });
  server.registerTool(
    name,
    { description: tool.description, inputSchema, annotations },
    async ({ offset, limit, ...inputs }) => {
      const result = compact(await reportsOf(...commandLine(tool, inputs, folders)), tool.details, {
        offset,
        limit,
      } as Page);
      return { ...said(JSON.stringify(result)), isError: result.verdict === 'invalid' };
    },
  );
}
server.registerTool(
  'explain',
  {
    description: 'Describes a finding code, with an example.',
    inputSchema: { code: z.string().regex(/^\w+$/) },
    annotations: { readOnlyHint: true },
  },
  async ({ code }) => said(await printedBy(['explain', code], { folder: '.' })),
);
await server.connect(new StdioServerTransport());
