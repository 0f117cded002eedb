import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { ConfigError } from '../../../base/config-file/diagnostic.js';
import { parseWithSchema, readTextFile, readYaml, sortByLine } from '../../../base/config-file/yaml-file.js';
import { usageMessage } from '../../../base/problem.js';
import type { ImportOmission } from '../conversion.js';

const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).default([]);
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const commonFields = {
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
  ...commonFields,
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
  ...commonFields,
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
  ...commonFields,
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

const cubeFileSchema = z.preprocess(withSnakeKeys, z.object({ cubes: list(cube), views: list(view) }));

export type Cube = z.output<typeof cube>;
export type CubeView = z.output<typeof view>;
export type CubeMember = z.output<typeof member>;

export interface CubeProject {
  readonly cubes: readonly Cube[];
  readonly views: readonly CubeView[];
  /** Files that are code or templates. */
  readonly skippedFiles: readonly ImportOmission[];
  /** Code or template files that limit access. */
  readonly lostPolicies: readonly ImportOmission[];
}

export const cubeSecurityPattern = /access_?policy|security_?context|query_?rewrite|compile_context|user_?attributes/i;

/** Throws a `ConfigError` for a model file that is broken, since it may hold a policy. */
export function readCubeProject(path: string): CubeProject {
  const isFolder = statSync(path).isDirectory();
  const project = {
    cubes: [] as Cube[],
    views: [] as CubeView[],
    skippedFiles: [] as ImportOmission[],
    lostPolicies: [] as ImportOmission[],
  };
  for (const file of new Set([
    ...(isFolder ? listModelFiles(path) : [path]),
    ...findCubeConfigFiles(isFolder ? path : dirname(path)),
  ])) {
    const source = readTextFile(file);
    const isYaml = /\.ya?ml$/i.test(file) || (file === path && !/\.(js|ts|py|jinja)$/i.test(file));
    const code = source.replace(/^\s*(#|\/\/).*$/gm, '');
    if (isYaml && !/\{[{%]/.test(code)) {
      if (file === path || /\b(cubes|views)["']?\s*:/.test(code)) addYaml(file, project);
      continue;
    }
    const isSecurity = cubeSecurityPattern.test(code);
    if (isSecurity)
      project.lostPolicies.push({ what: file, why: 'It limits access in code or a template, which is not run.' });
    else if (/\b(cube|view)\(|\b(cubes|views):/.test(code))
      project.skippedFiles.push({ what: file, why: 'It is code or a template, which is not run.' });
  }
  return project;
}

function addYaml(file: string, { cubes, views }: { cubes: Cube[]; views: CubeView[] }): void {
  const { value: content, locate } = readYaml(file);
  const { value, mistakes } = parseWithSchema(content, cubeFileSchema);
  for (const [index, each] of value?.cubes.entries() ?? []) {
    if (cubes.some(({ name }) => name === each.name))
      mistakes.push({ path: ['cubes', index], ...usageMessage(`There is another cube ${each.name}.`) });
    cubes.push(each);
  }
  if (mistakes.length > 0) throw new ConfigError(sortByLine(mistakes.map(locate)));
  views.push(...(value?.views ?? []));
}

function listModelFiles(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !/^(\.|node_modules$|venv$)/.test(name))
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isDirectory() ? listModelFiles(path) : stats && /\.(ya?ml|jinja|js|py)$/i.test(name) ? path : [];
    });
}

/** The file with `query_rewrite` is next to `model/`, so search up to two folders above. */
function findCubeConfigFiles(folder: string): string[] {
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
