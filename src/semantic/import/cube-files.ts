import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { ConfigError } from '../../config/diagnostic.js';
import { byLine, fitted, readText, readYaml } from '../../config/yaml-file.js';
import type { Omission } from './conversion.js';

const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).default([]);
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const described = {
  name: z.string(),
  title: text.optional(),
  description: text.optional(),
  public: z.boolean().optional(),
  shown: z.boolean().optional(),
};
const condition = z.object({ sql: text });
const label = z.union([text, condition]);

/** Unknown keys are kept, so that a member with one can be declined. */
const member = z.looseObject({
  ...described,
  type: z.string().transform(snakeCase),
  sql: text.optional(),
  format: z.unknown().optional(),
  filters: list(condition),
  primary_key: z.boolean().optional(),
  case: z
    .object({ when: z.array(condition.extend({ label })), else: z.object({ label }).optional() })
    .optional()
    .catch(undefined),
});

const cube = z.object({
  ...described,
  sql: z.string().optional(),
  sql_table: z.string().optional(),
  extends: z.string().optional(),
  data_source: z.string().optional(),
  joins: list(z.object({ name: z.string(), sql: z.string(), relationship: z.string().transform(snakeCase) })),
  measures: list(member),
  dimensions: list(member),
  segments: list(z.object({ name: z.string(), sql: text })),
  hierarchies: list(z.object({ name: z.string() })),
  pre_aggregations: list(z.object({ name: z.string() })),
  access_policy: z.array(z.unknown()).optional(),
});

const memberNames = z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]));
const view = z.object({
  ...described,
  extends: z.string().optional(),
  cubes: list(
    z.object({
      join_path: z.string(),
      includes: z.union([z.literal('*'), memberNames]).default([]),
      excludes: memberNames.default([]),
    }),
  ),
  access_policy: z.array(z.unknown()).optional(),
});

const cubeFile = z.preprocess(withSnakeKeys, z.object({ cubes: list(cube), views: list(view) }));

export type Cube = z.output<typeof cube>;
export type View = z.output<typeof view>;
export type Member = z.output<typeof member>;

export interface CubeProject {
  readonly cubes: readonly Cube[];
  readonly views: readonly View[];
  /** Files that are code or templates. */
  readonly unread: readonly Omission[];
  /** Those among them that limit access. */
  readonly lostPolicies: readonly Omission[];
}

export const securityWords = /access_?policy|security_?context|query_?rewrite|compile_context|user_?attributes/i;

/** Throws a `ConfigError` for a model file that is broken, since it may hold a policy. */
export function readCubeProject(path: string): CubeProject {
  const isFolder = statSync(path).isDirectory();
  const project = {
    cubes: [] as Cube[],
    views: [] as View[],
    unread: [] as Omission[],
    lostPolicies: [] as Omission[],
  };
  for (const file of new Set([
    ...(isFolder ? filesUnder(path) : [path]),
    ...configsAbove(isFolder ? path : dirname(path)),
  ])) {
    const source = readText(file);
    const isYaml = /\.ya?ml$/i.test(file) || (file === path && !/\.(js|ts|py|jinja)$/i.test(file));
    const code = source.replace(/^\s*(#|\/\/).*$/gm, '');
    if (isYaml && !/\{[{%]/.test(code)) {
      if (file === path || /\b(cubes|views)["']?\s*:/.test(code)) addYaml(file, project);
      continue;
    }
    const isSecurity = securityWords.test(code);
    if (isSecurity)
      project.lostPolicies.push({ what: file, why: 'It limits access in code or a template, which is not run.' });
    else if (/\b(cube|view)\(|\b(cubes|views):/.test(code))
      project.unread.push({ what: file, why: 'It is code or a template, which is not run.' });
  }
  return project;
}

function addYaml(file: string, { cubes, views }: { cubes: Cube[]; views: View[] }): void {
  const { value: content, locate } = readYaml(file);
  const { value, mistakes } = fitted(content, cubeFile);
  for (const [index, each] of value?.cubes.entries() ?? []) {
    if (cubes.some(({ name }) => name === each.name))
      mistakes.push({ path: ['cubes', index], message: `There is another cube ${each.name}.` });
    cubes.push(each);
  }
  if (mistakes.length > 0) throw new ConfigError(byLine(mistakes.map(locate)));
  views.push(...(value?.views ?? []));
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !/^(\.|node_modules$|venv$)/.test(name))
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isDirectory() ? filesUnder(path) : stats && /\.(ya?ml|jinja|js|py)$/i.test(name) ? path : [];
    });
}

/** A project's `query_rewrite` lies beside `model/`, and so above `model/cubes/`. */
function configsAbove(folder: string): string[] {
  return ['.', '..', '../..']
    .flatMap((up) => ['cube.py', 'cube.js'].map((name) => join(folder, up, name)))
    .filter(existsSync);
}

/** Cube takes `sqlTable` as well as `sql_table`. A key with nothing under it is left out. */
function withSnakeKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSnakeKeys);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => (inner === null ? [] : [[snakeCase(key), withSnakeKeys(inner)]])),
  );
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
