// Makes the inputs of a tool from the JSON Schema of its request, so that a new option needs no word here.

import requests from '../../generated/request.json' with { type: 'json' };

export interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  format?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
}

/** The inputs of a tool, of which those with the format `path` must lie in an allowed folder. */
export interface Inputs {
  properties: Record<string, Schema>;
  required: string[];
}

const { oneOf: verbs, definitions } = requests as unknown as { oneOf: Schema[]; definitions: Record<string, Schema> };

/** What the command takes from the machine, or finds among the project's files. An agent must not choose these. */
const SET_BY_THE_HOST = [
  'file',
  'forPayload',
  'givenContracts',
  'hmacKey',
  'now',
  'payload',
  'random',
  'root',
  'store',
];

/** With references filled in and without `null`, since many clients read only such plain schemas. */
function plain(schema: Schema): Schema {
  const { $ref, allOf, anyOf, oneOf, default: _, ...own } = schema;
  if (typeof $ref === 'string') {
    const name = $ref.replace('#/definitions/', '');
    return { ...plain(definitions[name] ?? {}), title: name, ...own };
  }
  const choices = ((allOf ?? anyOf ?? oneOf ?? []) as Schema[]).filter(({ type }) => type !== 'null').map(plain);
  if (choices.length === 1) return { ...choices[0], ...own };
  if (choices.length > 1) return { type: 'string', enum: choices.flatMap((one) => one.enum ?? one.const), ...own };
  if (Array.isArray(own.type)) own.type = own.type.find((type) => type !== 'null');
  if (own.items) own.items = plain(own.items);
  if (typeof own.additionalProperties === 'object')
    own.additionalProperties = plain(own.additionalProperties as Schema);
  // Rust's names for the widths of integers are no formats of JSON Schema.
  if (own.format !== 'path') delete own.format;
  return own;
}

const isInput = (schema?: Schema): boolean => schema?.title === 'RequestInput';

function pathTo(description = ''): Schema {
  return {
    type: 'string',
    format: 'path',
    minLength: 1,
    description: `${description} A path from the project's root.`,
  };
}

/** The main input is `path` or `text`. A further one, such as `before`, is that or `beforeText`. */
export function inputsOf(verb: string): Inputs {
  const request = verbs.find(({ properties }) => properties?.verb?.const === verb);
  if (!request?.properties) throw new Error(`there is no verb ${verb}`);
  const { verb: _, options: optionsSchema = {}, ...fields } = request.properties;
  const options = plain(optionsSchema);
  const inputs: Inputs = { properties: {}, required: [...(options.required ?? [])] };
  for (const [name, given] of Object.entries({ ...options.properties, ...fields })) {
    if (SET_BY_THE_HOST.includes(name)) continue;
    const schema = plain(given);
    if (isInput(schema)) {
      const [asPath, asText] = name === 'input' ? ['path', 'text'] : [name, `${name}Text`];
      inputs.properties[asPath] = pathTo(schema.description);
      inputs.properties[asText] = { type: 'string', description: `Its text, in place of ${asPath}.` };
    } else if (isInput(schema.items)) {
      const isRequired = request.required?.includes(name);
      inputs.properties[name] = { ...schema, items: pathTo('One file.'), minItems: isRequired ? 1 : 0 };
      if (isRequired) inputs.required.push(name);
    } else {
      inputs.properties[name] = schema;
    }
  }
  return inputs;
}
