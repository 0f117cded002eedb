import { ConfigError, type Mistake } from '../config/diagnostic.js';
import { readYamlFile } from '../config/yaml-file.js';
import type { Dialect } from '../datasources/dialect.js';
import type { Schema } from '../datasources/schema.js';
import { digest } from '../digest.js';
import { readJoins } from './load/joins.js';
import { readDimensions, readMetrics } from './load/metrics.js';
import { type ModelFile, modelFileSchema } from './load/model-file.js';
import { nameClashes } from './load/name-clashes.js';
import type { Reading } from './load/reading.js';
import { readTables } from './load/tables.js';
import { readTime, settledLike } from './load/time-column.js';
import type { SemanticModel } from './model.js';

/** Reads a model file against its schema, or throws a `ConfigError` that lists every mistake. */
export function loadModel(file: string | undefined, schema: Schema, dialect: Dialect): SemanticModel {
  const mistakes: Mistake[] = [];
  if (file === undefined) return resolve(modelFileSchema.parse({}), { schema, dialect, mistakes });
  const { value, locate, blank } = readYamlFile(file, modelFileSchema);
  // Taken for a model, it would lift every table's filter, declared join and sensitive mark.
  if (blank) mistakes.push({ path: [], message: 'The file is empty. For a model with nothing in it, write {}.' });
  const model = resolve(value, { schema, dialect, mistakes });
  if (mistakes.length > 0) throw new ConfigError(mistakes.map(locate).sort((a, b) => a.line - b.line));
  return model;
}

function resolve(file: ModelFile, reading: Reading): SemanticModel {
  const described = readTables(file, reading);
  const joined: SemanticModel = {
    version: digest(file),
    tables: [],
    joins: readJoins(described, reading),
    metrics: [],
    dimensions: [],
    terms: file.terms ?? [],
    examples: file.examples ?? [],
  };
  const times = described.map((each) => readTime(each, joined, reading));
  const model = {
    ...joined,
    tables: described.map((each, index) => ({ ...each.model, time: settledLike(times[index], times) })),
  };
  reading.mistakes.push(...nameClashes(file));
  return { ...model, metrics: readMetrics(file, model, reading), dimensions: readDimensions(file, model, reading) };
}
