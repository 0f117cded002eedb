import type { DataReader } from '../../access/access.js';
import { unrestrictedAccess } from '../../access/people/roster.js';
import { ConfigError, type ConfigMistake, type Diagnostic } from '../../base/config-file/diagnostic.js';
import { withoutPaths } from '../../base/config-file/without-paths.js';
import { inlineYaml } from '../../base/config-file/yaml-file.js';
import { Problem } from '../../base/problem.js';
import { profileLimits } from '../../catalog/profile/table-profile.js';
import type { Datasource } from '../../datasources/datasource.js';
import { checkSemanticModel, isTriedOnFirstRows } from '../../semantic/load/check-model.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import { detectTimeStorage } from '../../semantic/load/time/detect-time-storage.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Result } from '../../sql/result.js';
import type { Schema } from '../../sql/schema.js';
import type { Calendar } from '../../text/periods/period.js';

interface VerifiedModel<Content> {
  /** The definitions that load and run. */
  readonly validContent: Content;
  readonly model: SemanticModel;
  /** Why the other definitions were removed. */
  readonly mistakes: readonly ConfigMistake[];
}

const trialRows = 1000;

/**
 * Loads a model file's content and runs each of its definitions. Whatever fails is set aside and the rest is tried
 * again, so that one mistake hides no other.
 */
export async function verifyModelDefinitions<Content extends object>(
  content: Content,
  serialize: (content: Content) => string,
  datasource: Datasource,
  calendar: Calendar,
): Promise<VerifiedModel<Content>> {
  const mistakes: ConfigMistake[] = [];
  for (let validContent = content; ; ) {
    const text = serialize(validContent);
    try {
      const model = await loadAndRun(inlineYaml('model', text), datasource, calendar, {
        maxScannedRows: profileLimits.rows,
      });
      return { validContent, model, mistakes };
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      const found = rootCauses(error.diagnostics.flatMap(({ mistake }) => mistake ?? []));
      mistakes.push(...found);
      validContent = withoutPaths(
        validContent,
        found.map(({ path }) => pathToRemove(path)),
      );
      if (serialize(validContent) === text) throw error;
    }
  }
}

/**
 * Runs the statements of a model file that its previous version did not have, so that a change to one definition also
 * tries those that depend on it. Throws a `ConfigError` for the mistakes that are new.
 */
export async function verifyModelChanges(
  file: string,
  previousFile: string | undefined,
  datasource: Datasource,
  calendar: Calendar,
): Promise<void> {
  const mistakesOf = (source: string, isSkipped: (statement: string) => boolean): Promise<readonly Diagnostic[]> =>
    loadAndRun(source, datasource, calendar, { isSkipped }).then(
      () => [],
      (error: unknown) => (error instanceof ConfigError ? error.diagnostics : Promise.reject(error)),
    );
  const known = new Set<string>();
  const before = previousFile ? await mistakesOf(previousFile, (statement) => Boolean(known.add(statement))) : [];
  const mistakes = await mistakesOf(file, (statement) => known.has(statement));
  const added = mistakes.filter(({ message }) => !before.some((old) => old.message === message));
  if (added.length > 0) throw new ConfigError(added);
}

/**
 * Reads every row and column. What it reads is for the admin's own tools, and is shown to no one else. Unlike
 * `createDataReader`, it shares cached results between versions of a model, so that each edit does not scan the time
 * columns again.
 */
export function unrestrictedReader(datasource: Datasource, schema: Schema, model: SemanticModel): DataReader {
  const access = unrestrictedAccess(schema, model, datasource.dialect);
  return {
    ...access,
    read: async (sql, options) => (await datasource.run(access.guard(sql, 'defined'), options)).result,
  };
}

async function loadAndRun(
  file: string,
  datasource: Datasource,
  calendar: Calendar,
  { isSkipped, maxScannedRows }: { isSkipped?: (statement: string) => boolean; maxScannedRows?: number },
): Promise<SemanticModel> {
  const schema = await datasource.schema();
  const { dialect, timezone: dataTimezone } = datasource;
  const declared = loadSemanticModel(file, schema, dialect);
  const model = await detectTimeStorage(declared, {
    ...unrestrictedReader(datasource, schema, declared),
    maxScannedRows,
  });
  const reader = unrestrictedReader(datasource, schema, model);
  let outage: Problem | undefined;
  const run = async (sql: string): Promise<Result | undefined> => {
    // The guard adds the tables' filters, so only its text shows whether a statement has changed.
    if (isSkipped?.(reader.guard(sql, 'defined').text)) return undefined;
    return outage
      ? Promise.reject(outage)
      : tryStatement(sql, reader, datasource).catch((error: unknown) => {
          if (error instanceof Problem && error.code === 'database_unreachable') outage = error;
          throw error;
        });
  };
  // A lost connection is no fault of a definition.
  await checkSemanticModel(file, { model, schema, dialect, calendar, dataTimezone }, run).catch((error: unknown) =>
    Promise.reject(outage ?? error),
  );
  return model;
}

/** A failure on the first rows is confirmed on all, since a division by a count, say, may fail only for want of rows. */
async function tryStatement(sql: string, reader: DataReader, datasource: Datasource): Promise<Result> {
  const options = { maxRows: 1, sample: true };
  try {
    return (await datasource.run(reader.guardTrial(sql, trialRows, isTriedOnFirstRows), options)).result;
  } catch (error) {
    if (error instanceof Problem && error.code === 'query_failed') return reader.read(sql, options);
    throw error;
  }
}

/** A dimension is tested together with a metric, so its failure counts only when every metric works. */
function rootCauses(mistakes: readonly ConfigMistake[]): readonly ConfigMistake[] {
  const isQueryFailure = ({ path }: ConfigMistake, section: string): boolean =>
    path[0] === section && path.length === 2;
  const metricsFail = mistakes.some((mistake) => isQueryFailure(mistake, 'metrics'));
  return mistakes.filter((mistake) => !(metricsFail && isQueryFailure(mistake, 'dimensions')));
}

/**
 * Remove a whole definition, only the invalid key of a table or a metric's target, and a whole list (so that its indexes do not
 * shift).
 */
function pathToRemove(path: ConfigMistake['path']): ConfigMistake['path'] {
  const [section, , key] = path;
  if (section === 'tables') return path.slice(0, key === 'joins' || key === 'columns' ? 4 : 3);
  if (section === 'metrics' && key === 'target') return path;
  return path.slice(
    0,
    ['metrics', 'dimensions', 'funnels', 'retention', 'overviews'].includes(String(section)) ? 2 : 1,
  );
}
