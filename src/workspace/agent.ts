import type { Access, Reader } from '../access/access.js';
import { accessFor } from '../access/access-for.js';
import type { Identity } from '../access/person.js';
import type { Catalog } from '../catalog/catalog.js';
import type { AgentConfig } from '../config/config.js';
import type { Datasource } from '../datasources/datasource.js';
import type { QueryOptions } from '../datasources/driver.js';
import type { Imported } from '../datasources/file/imported.js';
import type { Schema } from '../datasources/schema.js';
import type { Knowledge } from '../knowledge/knowledge.js';
import { memoize } from '../memoize.js';
import type { SemanticModel } from '../semantic/model.js';

interface AgentData {
  readonly name: string;
  /** Tells one agent's threads and rows from another's: its name, and for an upload the upload's id too. */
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
  readonly imported?: Imported;
}

/** An agent's config, resolved against its datasource's schema as it now is. */
export interface Agent extends AgentData {
  /** With `alongWith`, the view that the person would have if they held that person's grants too. */
  accessOf(identity: Identity, alongWith?: Identity): Access;
  readerOf(identity: Identity): Reader;
  /** For matching words to stored values, whose lists `minGroupSize` would refuse. */
  samplerOf(identity: Identity): Reader;
}

export function agentOn(data: AgentData): Agent {
  const { config, schema, model, datasource } = data;
  const request = {
    grants: config.access,
    schema,
    model,
    dialect: datasource.dialect,
    minGroupSize: config.minGroupSize,
  };
  const accessOf = (identity: Identity, alongWith?: Identity): Access => accessFor({ ...request, identity, alongWith });
  const reader = memoize((access: Access) => readerOn(access, datasource));
  return {
    ...data,
    accessOf,
    readerOf: (identity) => reader(accessOf(identity)),
    samplerOf: (identity) => reader(accessFor({ ...request, identity, minGroupSize: undefined })),
  };
}

export function readerOn(access: Access, datasource: Datasource): Reader {
  return {
    ...access,
    read: async (sql: string, options?: QueryOptions) =>
      (await datasource.run(access.guard(sql, 'defined'), { ...options, version: access.model.version })).result,
  };
}
