import type { Access, DataReader } from '../access/access.js';
import type { Identity } from '../access/people/person.js';
import { resolveAccess } from '../access/resolve-access.js';
import { memoize } from '../base/memoize.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Datasource } from '../datasources/datasource.js';
import type { QueryOptions } from '../datasources/driver.js';
import type { FileImportSummary } from '../datasources/file/import-summary.js';
import type { Knowledge } from '../knowledge/knowledge.js';
import type { SemanticModel } from '../semantic/model.js';
import type { Schema } from '../sql/schema.js';
import type { AgentConfig } from './agent-config.js';

interface AgentData {
  readonly name: string;
  /** Identifies the agent's threads and rows: its name, plus the upload id for an upload. */
  readonly key: string;
  readonly config: AgentConfig;
  readonly datasource: Datasource;
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly catalog: Catalog;
  readonly knowledge: Knowledge;
  /** The uploaded files that stand in for its datasource in one thread. */
  readonly files?: readonly string[];
  /** How its datasource was read, if that is a `file:`. */
  readonly imported?: FileImportSummary;
}

/** An agent's config, resolved against its datasource's schema as it now is. */
export interface Agent extends AgentData {
  /** With `alongWith`, the view that the person would have if they held that person's grants too. */
  getAccess(identity: Identity, alongWith?: Identity): Access;
  getReader(identity: Identity): DataReader;
  /** A reader for matching words to stored values. It ignores `minGroupSize`, which would reject value lists. */
  getValueSampler(identity: Identity): DataReader;
}

export function createAgent(data: AgentData): Agent {
  const { config, schema, model, datasource } = data;
  const request = {
    grants: config.access,
    schema,
    model,
    dialect: datasource.dialect,
    minGroupSize: config.minGroupSize,
  };
  const getAccess = (identity: Identity, alongWith?: Identity): Access =>
    resolveAccess({ ...request, identity, mergedWith: alongWith });
  const reader = memoize((access: Access) => createDataReader(access, datasource));
  return {
    ...data,
    getAccess,
    getReader: (identity) => reader(getAccess(identity)),
    getValueSampler: (identity) => reader(resolveAccess({ ...request, identity, minGroupSize: undefined })),
  };
}

export function createDataReader(access: Access, datasource: Datasource): DataReader {
  return {
    ...access,
    read: async (sql: string, options?: QueryOptions) =>
      (await datasource.run(access.guard(sql, 'defined'), { ...options, version: access.model.version })).result,
  };
}
