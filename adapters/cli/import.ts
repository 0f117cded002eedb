import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkGrants } from '../../src/access/check-grants.js';
import { readYamlFile } from '../../src/config/yaml-file.js';
import type { Schema } from '../../src/datasources/schema.js';
import { didYouMean } from '../../src/nearest.js';
import { Problem } from '../../src/problem.js';
import type { Draft } from '../../src/semantic/draft/draft.js';
import type { Conversion, Target } from '../../src/semantic/import/conversion.js';
import { fromCube } from '../../src/semantic/import/cube.js';
import { readCubeProject } from '../../src/semantic/import/cube-files.js';
import { fromDbt } from '../../src/semantic/import/dbt.js';
import { readManifest } from '../../src/semantic/import/dbt-manifest.js';
import { finish, type Trial } from '../../src/semantic/import/finish.js';
import { groupsIn } from '../../src/semantic/import/grants-text.js';
import { modelFileSchema } from '../../src/semantic/load/model-file.js';
import { hasTable, tableNamed } from '../../src/semantic/lookup.js';
import { calendarAt } from '../../src/time/calendar.js';
import { openDatasource } from '../../src/workspace/open-datasource.js';
import { writeImport } from './import-report.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';

export interface ImportOptions extends SourceOptions {
  readonly agent?: string;
  readonly schema?: string;
  readonly out: string;
  readonly force?: boolean;
}

/** Exits 1 if an access rule was lost or nothing was carried over. */
export async function importModel(path: string, options: ImportOptions, parts: Parts): Promise<number> {
  const convert = readSource(path);
  const trial =
    options.config || options.data || existsSync('tabletalk.yaml') ? await openTrial(options, parts) : undefined;
  try {
    const schema = await trial?.datasource.schema();
    const dialect = trial?.datasource.dialect ?? (await parts.defaultDialect());
    const conversion = convert({ dialect, schema, schemaName: options.schema });
    const { model, ...imported } = await finish(conversion, trial);
    const { grants } = conversion;
    const mistakes = grants && schema && model ? checkGrants(grants, groupsIn(grants), schema, model, dialect) : [];
    const lost = mistakes.map(({ path: [at], message }) => ({
      what: `the policy on ${grants?.[Number(at)]?.tables}`,
      why: message,
    }));
    return writeImport(
      {
        ...imported,
        grants: grants?.filter((_grant, at) => !mistakes.some(({ path }) => path[0] === at)),
        lostPolicies: [...conversion.lostPolicies, ...lost],
        isTried: Boolean(trial),
      },
      options,
    );
  } finally {
    await trial?.datasource.close();
  }
}

function readSource(path: string): (target: Target) => Conversion {
  if (!existsSync(path)) throw new Problem('bad_request', `There is no file or folder ${path}.`);
  const inFolder = ['semantic_manifest.json', 'target/semantic_manifest.json'].map((name) => join(path, name));
  const manifestFile = statSync(path).isDirectory() ? inFolder.find(existsSync) : /\.json$/i.test(path) && path;
  if (manifestFile) {
    const manifest = readManifest(manifestFile);
    return (target) => fromDbt(manifest, target);
  }
  const project = readCubeProject(path);
  if (Object.values(project).every((found) => found.length === 0))
    throw new Problem(
      'bad_request',
      `${path} holds no Cube YAML and no semantic_manifest.json, which \`dbt parse\` writes into target/.`,
    );
  return (target) => fromCube(project, target);
}

async function openTrial(options: ImportOptions, parts: Parts): Promise<Trial> {
  const { config } = await configFrom(options, parts);
  const names = Object.keys(config.agents);
  const name = options.agent ?? names[0] ?? '';
  const agent = names.includes(name) && config.agents[name];
  const declared = agent && config.datasources[agent.datasource];
  if (!agent || !declared) throw new Problem('bad_request', `There is no agent "${name}".${didYouMean(name, names)}`);
  const { datasource } = await openDatasource(declared, config.timezone, parts);
  try {
    return {
      datasource,
      calendar: calendarAt(parts.now(), config),
      guarded: guardedIn(agent.semantic, await datasource.schema()),
    };
  } catch (error) {
    await datasource.close();
    throw error;
  }
}

/** Masks, and the joins that row rules follow, must outlive the model that the import replaces. */
function guardedIn(file: string | undefined, schema: Schema): Draft['tables'] {
  const tables = file && existsSync(file) ? readYamlFile(file, modelFileSchema).value.tables : {};
  const entries = Object.entries(tables)
    .filter(([name]) => hasTable(schema, name.toLowerCase()))
    .map(([name, { key, joins, columns, filter }]) => [
      tableNamed(schema, name).name,
      {
        key,
        filter,
        columns,
        joins: Object.fromEntries(Object.entries(joins).map(([from, to]) => [from, to.join(', ')])),
      },
    ]);
  return Object.fromEntries(entries);
}
