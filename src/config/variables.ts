import type { z } from 'zod';
import type { Mistake } from './diagnostic.js';

/** Fills in each `${NAME}` in a file's values. A variable is text, unless the schema wants a number or boolean there. */
export function withVariables(
  written: unknown,
  environment: NodeJS.ProcessEnv,
  schema: z.ZodType,
): { content: unknown; unset: Mistake[] } {
  const unset: Mistake[] = [];
  const filled = new Set<string>();
  const asText = mapText(written, [], (text, path) =>
    text.replace(/\$\{(\w+)(:?[-?=][^}]*)?\}/g, (whole, name: string, fallback: string | undefined) => {
      const value = Object.hasOwn(environment, name) ? environment[name] : undefined;
      if (fallback) unset.push({ path, message: `Write just \${${name}}, and give its value in .env.` });
      else if (!value) unset.push({ path, message: `${name} is not set in the environment or in .env.` });
      filled.add(path.join());
      return value ?? whole;
    }),
  );
  const issues = filled.size > 0 ? (schema.safeParse(asText).error?.issues ?? []) : [];
  const refused = new Set(issues.map(({ path }) => path.join()).filter((path) => filled.has(path)));
  const content = mapText(asText, [], (text, path) =>
    refused.has(path.join()) && /^(0|[1-9]\d*|true|false)$/.test(text) ? JSON.parse(text) : text,
  );
  return { content, unset };
}

function mapText(value: unknown, path: PropertyKey[], change: (text: string, path: PropertyKey[]) => unknown): unknown {
  if (typeof value === 'string') return change(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapText(item, [...path, index], change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapText(item, [...path, key], change)]));
}
