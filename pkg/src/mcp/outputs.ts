// The schemas of the tools' results, made from those of the reports.

import append from 'groundcheck/schemas/append-details.json' with { type: 'json' };
import claims from 'groundcheck/schemas/claims-details.json' with { type: 'json' };
import conversation from 'groundcheck/schemas/conversation-details.json' with { type: 'json' };
import convert from 'groundcheck/schemas/convert-details.json' with { type: 'json' };
import envelope from 'groundcheck/schemas/envelope-details.json' with { type: 'json' };
import model from 'groundcheck/schemas/model-details.json' with { type: 'json' };
import paths from 'groundcheck/schemas/paths-details.json' with { type: 'json' };
import rank from 'groundcheck/schemas/rank-details.json' with { type: 'json' };
import record from 'groundcheck/schemas/record-details.json' with { type: 'json' };
import registry from 'groundcheck/schemas/registry-details.json' with { type: 'json' };
import replay from 'groundcheck/schemas/replay-details.json' with { type: 'json' };
import reproduction from 'groundcheck/schemas/reproduction-details.json' with { type: 'json' };
import seal from 'groundcheck/schemas/seal-details.json' with { type: 'json' };
import search from 'groundcheck/schemas/search-details.json' with { type: 'json' };
import session from 'groundcheck/schemas/session-details.json' with { type: 'json' };
import sessions from 'groundcheck/schemas/sessions-details.json' with { type: 'json' };
import trace from 'groundcheck/schemas/trace-details.json' with { type: 'json' };
import { VERDICTS } from './compact.ts';
import type { Schema } from './inputs.ts';

const DETAILS = {
  append,
  claims,
  conversation,
  convert,
  envelope,
  model,
  paths,
  rank,
  record,
  registry,
  replay,
  reproduction,
  seal,
  search,
  session,
  sessions,
  trace,
};

/** Longer lists of words, such as reason codes, are given as any string. */
const MAX_CHOICES = 5;

interface ObjectSchema extends Schema {
  type: 'object';
}

const STRING: Schema = { type: 'string' };
const INTEGER: Schema = { type: 'integer' };
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const objectOf = (properties: Record<string, Schema>): ObjectSchema => ({ type: 'object', properties });

/** The schemas that a value may match, with references filled in. */
function alternatives(schema: Schema, definitions: Record<string, Schema>): Schema[] {
  const { $ref, allOf, anyOf, oneOf } = schema;
  if (typeof $ref === 'string') return alternatives(definitions[$ref.replace('#/definitions/', '')] ?? {}, definitions);
  const inner = (allOf ?? anyOf ?? oneOf) as Schema[] | undefined;
  return inner ? inner.flatMap((one) => alternatives(one, definitions)) : [schema];
}

/**
 * Only the types: an outermost object has its members, and one inside it is any object. No member is required, since a
 * value that is cut may lack some.
 */
function outlineOf(schema: Schema, definitions: Record<string, Schema>, isMember: boolean): Schema {
  const all = alternatives(schema, definitions);
  // A detail that is null is left out of a result, and a member that is null stays.
  const types = [...new Set(all.flatMap(({ type }) => type ?? []))].filter((type) => isMember || type !== 'null');
  const words = all.flatMap((one) => one.enum ?? one.const ?? []);
  if (words.length > 0 && words.length <= MAX_CHOICES && !types.includes('null'))
    return { type: 'string', enum: words };
  const outline: Schema = { type: types.length > 1 ? types : types[0] };
  const { items, properties } = all.find(({ type }) => type !== 'null') ?? {};
  // A tuple has a schema for each place, and the only one here is a pair of numbers.
  if (items) outline.items = outlineOf([items].flat()[0] ?? {}, definitions, isMember);
  if (properties && !isMember)
    outline.properties = Object.fromEntries(
      Object.entries(properties).map(([name, member]) => [name, outlineOf(member, definitions, true)]),
    );
  return outline;
}

/** The schemas of these keys in the `details` of a kind of report. */
export function detailsOf<Kind extends keyof typeof DETAILS>(
  kind: Kind,
  keys: (keyof (typeof DETAILS)[Kind]['properties'] & string)[],
): Record<string, Schema> {
  const { properties = {}, definitions = {} } = DETAILS[kind] as Schema & { definitions?: Record<string, Schema> };
  return Object.fromEntries(keys.map((key) => [key, outlineOf(properties[key] ?? {}, definitions, false)]));
}

/** It holds for a page, for a piece of a part, and for an error. */
export function outputSchemaOf(details: Record<string, Schema>): ObjectSchema {
  const finding = {
    code: STRING,
    severity: STRING,
    at: STRING,
    message: STRING,
    help: STRING,
    run: STRING,
    loop: STRING,
  };
  const properties = {
    verdict: { type: 'string', enum: VERDICTS },
    summary: STRING,
    ...details,
    findings: listOf(objectOf(finding)),
    notes: listOf(STRING),
    nextOffset: INTEGER,
    total: INTEGER,
    cut: objectOf({ parts: listOf(STRING), help: STRING }),
    piece: STRING,
    error: STRING,
  };
  return { ...objectOf(properties), required: ['verdict'] };
}

export const EXPLANATION_SCHEMA = objectOf({
  text: STRING,
  verdict: { type: 'string', enum: ['invalid'] },
  error: STRING,
});
