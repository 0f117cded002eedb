import type { z } from 'zod';
import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { problemMessage } from '../../base/problem.js';

/** Fills in each `${NAME}` in a file's values. Text stays text, unless the schema wants a number or boolean there. */
export function substituteVariables(
  rawContent: unknown,
  environment: NodeJS.ProcessEnv,
  schema: z.ZodType,
): { content: unknown; unset: ConfigMistake[] } {
  const unset: ConfigMistake[] = [];
  const asText = mapStrings(rawContent, [], (text, path) =>
    text.replace(/\$\{(\w+)(:?[-?=][^}]*)?\}/g, (whole, name: string, fallback: string | undefined) => {
      const value = Object.hasOwn(environment, name) ? environment[name] : undefined;
      if (fallback) unset.push({ path, ...problemMessage('variable_has_fallback', { name }) });
      else if (!value) unset.push({ path, ...problemMessage('variable_unset', { name }) });
      return value ?? whole;
    }),
  );
  const invalidPaths = new Set(schema.safeParse(asText).error?.issues.map(({ path }) => path.join()));
  const content = mapStrings(asText, [], (text, path) => {
    if (!invalidPaths.has(path.join())) return text;
    return /^\d{1,15}$/.test(text) ? Number(text) : /^(true|false)$/.test(text) ? text === 'true' : text;
  });
  return { content, unset };
}

function mapStrings(
  value: unknown,
  path: PropertyKey[],
  change: (text: string, path: PropertyKey[]) => unknown,
): unknown {
  if (typeof value === 'string') return change(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, [...path, index], change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, [...path, key], change)]),
  );
}
