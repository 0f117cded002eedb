import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkGrants } from '../../../src/access/grants/check-grants.js';
import type { SemanticModelDraft } from '../../../src/app/drafting/model-draft.js';
import type { ImportConversion, ImportTarget } from '../../../src/app/importers/conversion.js';
import { readCubeProject } from '../../../src/app/importers/cube/cube-files.js';
import { convertCubeProject } from '../../../src/app/importers/cube/import-cube.js';
import { readDbtManifest } from '../../../src/app/importers/dbt/dbt-manifest.js';
import { convertDbtManifest } from '../../../src/app/importers/dbt/import-dbt.js';
import { finishImport, type ImportVerification } from '../../../src/app/importers/finish-import.js';
import { requiredGroups } from '../../../src/app/importers/grants-yaml.js';
import { openDatasource } from '../../../src/app/workspace/open-datasource.js';
import { didYouMean } from '../../../src/base/closest-match.js';
import { readYamlFile } from '../../../src/base/config-file/yaml-file.js';
import { UsageError } from '../../../src/base/problem.js';
import { modelFileSchema } from '../../../src/semantic/load/model-file.js';
import { hasTable, requireTable } from '../../../src/semantic/schema-lookup.js';
import type { Schema } from '../../../src/sql/schema.js';
import { calendarAt } from '../../../src/text/periods/calendar.js';
import { type ConfigSourceOptions, defaultConfigFile, loadCommandConfig } from '../config-source.js';
import type { CliDependencies } from '../dependencies.js';
import { writeImport } from './write-import.js';

export interface ImportCommandOptions extends ConfigSourceOptions {
  readonly agent?: string;
  readonly schema?: string;
  readonly out: string;
  readonly force?: boolean;
}

/** Exits with 1 if an access rule was lost or nothing was imported. */
export async function runImportCommand(
  path: string,
  options: ImportCommandOptions,
  dependencies: CliDependencies,
): Promise<number> {
  const convert = loadConverter(path);
  const targetDatabase =
    options.config || options.data || existsSync(defaultConfigFile)
      ? await openTargetDatabase(options, dependencies)
      : undefined;
  try {
    const schema = await targetDatabase?.datasource.schema();
    const dialect = targetDatabase?.datasource.dialect ?? (await dependencies.defaultDialect());
    const conversion = convert({ dialect, schema, schemaName: options.schema });
    const { model, ...imported } = await finishImport(conversion, targetDatabase);
    const { grants } = conversion;
    const grantErrors =
      grants && schema && model ? checkGrants(grants, requiredGroups(grants), schema, model, dialect) : [];
    const lost = grantErrors.map(({ path: [index], message }) => ({
      what: `the policy on ${grants?.[Number(index)]?.tables}`,
      why: message,
    }));
    return writeImport(
      {
        ...imported,
        grants: grants?.filter((_grant, index) => !grantErrors.some(({ path }) => path[0] === index)),
        lostPolicies: [...conversion.lostPolicies, ...lost],
        isTestedOnDatabase: Boolean(targetDatabase),
      },
      options,
    );
  } finally {
    await targetDatabase?.datasource.close();
  }
}

function loadConverter(path: string): (target: ImportTarget) => ImportConversion {
  if (!existsSync(path)) throw new UsageError(`There is no file or folder ${path}.`);
  const inFolder = ['semantic_manifest.json', 'target/semantic_manifest.json'].map((name) => join(path, name));
  const manifestFile = statSync(path).isDirectory() ? inFolder.find(existsSync) : /\.json$/i.test(path) && path;
  if (manifestFile) {
    const manifest = readDbtManifest(manifestFile);
    return (target) => convertDbtManifest(manifest, target);
  }
  const project = readCubeProject(path);
  if (Object.values(project).every((found) => found.length === 0))
    throw new UsageError(
      `${path} holds no Cube YAML and no semantic_manifest.json, which \`dbt parse\` writes into target/.`,
    );
  return (target) => convertCubeProject(project, target);
}

async function openTargetDatabase(
  options: ImportCommandOptions,
  dependencies: CliDependencies,
): Promise<ImportVerification> {
  const { config } = await loadCommandConfig(options, dependencies);
  const names = Object.keys(config.agents);
  const name = options.agent ?? names[0] ?? '';
  const agent = names.includes(name) && config.agents[name];
  const datasourceConfig = agent && config.datasources[agent.datasource];
  if (!agent || !datasourceConfig) throw new UsageError(`There is no agent "${name}".${didYouMean(name, names)}`);
  const { datasource } = await openDatasource(datasourceConfig, config.timezone, dependencies);
  try {
    return {
      datasource,
      calendar: calendarAt(dependencies.now(), config),
      existingTables: readTableProtections(agent.semantic, await datasource.schema()),
    };
  } catch (error) {
    await datasource.close();
    throw error;
  }
}

/**
 * The imported model replaces the current one, and must keep its column masks and the joins that row rules depend on.
 */
function readTableProtections(file: string | undefined, schema: Schema): SemanticModelDraft['tables'] {
  const tables = file && existsSync(file) ? readYamlFile(file, modelFileSchema).value.tables : {};
  const entries = Object.entries(tables)
    .filter(([name]) => hasTable(schema, name.toLowerCase()))
    .map(([name, { key, joins, columns, filter }]) => [
      requireTable(schema, name).name,
      {
        key,
        filter,
        columns,
        joins: Object.fromEntries(Object.entries(joins).map(([from, to]) => [from, to.join(', ')])),
      },
    ]);
  return Object.fromEntries(entries);
}
