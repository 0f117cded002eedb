import { ConfigError, type ConfigMistake } from '../../base/config-file/diagnostic.js';
import { readYamlFile, sortByLine } from '../../base/config-file/yaml-file.js';
import { digest } from '../../base/digest.js';
import { problemMessage } from '../../base/problem.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Schema } from '../../sql/schema.js';
import { withColumnLabels } from '../column-meaning.js';
import type { SemanticModel } from '../model.js';
import { checkDetails } from './check-details.js';
import { readDimensions } from './dimensions.js';
import { readJoins } from './joins.js';
import type { ModelLoadContext } from './load-context.js';
import { readMetrics } from './metrics.js';
import { type ModelFile, modelFileSchema } from './model-file.js';
import { findNameClashes } from './name-clashes.js';
import { readOverviews } from './overviews.js';
import { readPeriods } from './periods.js';
import { readSequences } from './sequences.js';
import { readTables } from './tables.js';
import { inheritTimeStorage, readOtherTimes, readTimeColumn } from './time/time-column.js';

/** Reads a model file against its schema, or throws a `ConfigError` that lists every mistake. */
export function loadSemanticModel(file: string | undefined, schema: Schema, dialect: Dialect): SemanticModel {
  const mistakes: ConfigMistake[] = [];
  if (file === undefined) return resolveModelFile(modelFileSchema.parse({}), { schema, dialect, mistakes });
  const { value, locate, isBlank } = readYamlFile(file, modelFileSchema);
  // Accepting an empty file would remove every table filter, declared join and sensitive flag.
  if (isBlank) mistakes.push({ path: [], ...problemMessage('model_file_empty') });
  const model = resolveModelFile(value, { schema, dialect, mistakes });
  if (mistakes.length > 0) throw new ConfigError(sortByLine(mistakes.map(locate)));
  return model;
}

function resolveModelFile(file: ModelFile, loadContext: ModelLoadContext): SemanticModel {
  const described = readTables(file, loadContext);
  const joined: SemanticModel = {
    version: digest(file),
    tables: [],
    joins: readJoins(described, loadContext),
    metrics: [],
    dimensions: [],
    periods: readPeriods(file, loadContext),
    terms: file.terms ?? [],
    examples: file.examples ?? [],
  };
  const times = described.map((each) => readTimeColumn(each, joined, loadContext));
  const model = {
    ...joined,
    tables: described.map((each, index) => ({
      ...each.model,
      time: inheritTimeStorage(times[index], times),
      otherTimes: readOtherTimes(each, times[index], loadContext),
    })),
  };
  loadContext.mistakes.push(...findNameClashes(file));
  const resolved = {
    ...model,
    metrics: readMetrics(file, model, loadContext),
    sequences: readSequences(file, model, loadContext),
    dimensions: readDimensions(file, model, loadContext).map((dimension) => withColumnLabels(dimension, model)),
  };
  checkDetails(described, resolved, loadContext);
  return { ...resolved, overviews: readOverviews(file, resolved, loadContext) };
}
