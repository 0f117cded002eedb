import type { Access, DataReader } from '../access/access.js';
import { getAgentAccessRules } from '../access/agent-rules.js';
import { defaultGrants } from '../access/grants/grant.js';
import { type Identity, storedReferences } from '../access/people/person.js';
import { unrestrictedAccess } from '../access/people/roster.js';
import { resolveAccess } from '../access/resolve-access.js';
import { type KnowledgeAccess, resolveKnowledgeAccess } from '../access/visibility/knowledge-access.js';
import { memoize } from '../base/memoize.js';
import type { Catalog } from '../catalog/catalog.js';
import type { DataEnds } from '../catalog/data-ends/data-ends.js';
import type { Datasource } from '../datasources/datasource.js';
import type { QueryOptions } from '../datasources/driver.js';
import type { FileImportSummary } from '../datasources/file/import-summary.js';
import type { FileReadings } from '../datasources/file/readings.js';
import type { KnowledgeReference } from '../knowledge/entry.js';
import type { Knowledge, ReadableKnowledge } from '../knowledge/knowledge.js';
import { findAskerRows } from '../semantic/asker-rows.js';
import type { AskerRows, Dimension, SemanticModel } from '../semantic/model.js';
import type { Schema } from '../sql/schema.js';
import { calendarAt } from '../text/periods/calendar.js';
import type { CalendarConfig } from '../text/periods/calendar-config.js';
import type { Calendar } from '../text/periods/period.js';
import type { AgentConfig } from './agent-config.js';
import { createCompanyPeriods } from './company-periods.js';
import type { ReadingStore } from './reuse/reading.js';

interface AgentData {
  readonly name: string;
  /** Identifies the agent's threads and rows: its name, plus the upload id for an upload. */
  readonly key: string;
  readonly config: AgentConfig;
  readonly datasource: Datasource;
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly catalog: Catalog;
  readonly dataEnds: DataEnds;
  readonly knowledge: Knowledge;
  /** Left out where every question is read afresh. */
  readonly readings?: ReadingStore;
  /** The uploaded files that stand in for its datasource in one thread. */
  readonly files?: readonly string[];
  /** In one turn: the chat's other agents that the asker may use, by name. A plan's steps may read them. */
  readonly otherSources?: ReadonlyMap<string, Agent>;
  /** How its datasource was read, if that is a `file:`. */
  readonly imported?: FileImportSummary;
  /** Set if its files can be read in two ways: the open questions, and the agent that a thread's answers give. */
  readonly fileReadings?: {
    readonly tables: FileImportSummary['tables'];
    choose(readings: FileReadings): Promise<Agent>;
  };
}

/** An agent's config, resolved against its datasource's schema as it now is. */
export interface Agent extends AgentData {
  /** With `alongWith`, the view that the person would have if they held that person's grants too. */
  getAccess(identity: Identity, alongWith?: Identity): Access;
  /** Unlike that of `getAccess`, its model has no value, term or example that names rows which the person cannot see. */
  getReader(identity: Identity): Promise<DataReader>;
  /** A reader for matching words to stored values. It ignores `minGroupSize`, which would reject value lists. */
  getValueSampler(identity: Identity): DataReader;
  /** The person's own rows of a dimension that has `person`. */
  findAskerRows(
    identity: Identity,
    dimension: Dimension,
    calendar: Calendar,
    options: Parameters<DataReader['read']>[1],
  ): Promise<AskerRows>;
  /** The calendar at that moment, with the company's own periods. */
  getCalendar(nowMs: number, config: CalendarConfig): Promise<Calendar>;
  getKnowledgeAccess(identity: Identity): KnowledgeAccess;
  getKnowledge(identity: Identity): ReadableKnowledge;
  /** False if the entry has been changed or removed. Two people with the same `Access` may get different answers. */
  canReadKnowledge(identity: Identity, reference: KnowledgeReference): Promise<boolean>;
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
  const getValueSampler = (identity: Identity): DataReader =>
    reader(resolveAccess({ ...request, identity, minGroupSize: undefined }));
  const withModel = memoize((access: Access) =>
    memoize((visible: SemanticModel): DataReader => ({ ...reader(access), model: visible })),
  );
  // Built on first use: it is as large as the schema, and most agents never need it.
  const unrestricted = memoize((full: SemanticModel) => reader(unrestrictedAccess(schema, full, datasource.dialect)));
  async function getReader(identity: Identity): Promise<DataReader> {
    const access = getAccess(identity);
    return withModel(access)(
      await data.catalog.filterDefinitions(access.model, getValueSampler(identity), () => unrestricted(model)),
    );
  }
  function getKnowledgeAccess(identity: Identity): KnowledgeAccess {
    const grants = config.access ?? defaultGrants;
    const held = getAccess(identity).grants.flatMap((index) => grants[index] ?? []);
    return resolveKnowledgeAccess(identity, held, grants, getAgentAccessRules(schema, model, datasource.dialect));
  }
  const getKnowledge = (identity: Identity): ReadableKnowledge =>
    data.knowledge.readableWith(getKnowledgeAccess(identity));
  const getNamedPeriods = createCompanyPeriods(model.periods ?? [], () => unrestricted(model));
  return {
    ...data,
    getCalendar: async (nowMs, settings) => ({ ...calendarAt(nowMs, settings), namedPeriods: await getNamedPeriods() }),
    findAskerRows(identity, dimension, calendar, options) {
      const { read, ...view } = unrestricted(model);
      const context = { ...view, calendar, dataTimezone: datasource.timezone };
      return findAskerRows(dimension, storedReferences(identity), context, (sql) => read(sql, options));
    },
    getKnowledgeAccess,
    getKnowledge,
    canReadKnowledge: (identity, reference) => getKnowledge(identity).has(reference),
    getAccess,
    getReader,
    getValueSampler,
  };
}

export function agentNameOfKey(key: string): string {
  return key.replace(/ .*/, '');
}

export function createDataReader(access: Access, datasource: Datasource): DataReader {
  return {
    ...access,
    read: async (sql: string, options?: QueryOptions) =>
      (await datasource.run(access.guard(sql, 'defined'), { ...options, version: access.model.version })).result,
  };
}
