import pLimit from 'p-limit';
import { z } from 'zod';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { memoize } from '../../base/memoize.js';
import { Problem } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { SemanticModel } from '../../semantic/model.js';
import { classifyColumn } from '../../semantic/sensitivity/classify-column.js';
import { hasJudgedValues, type ValueVerdict, valueVerdictSchema } from '../../semantic/sensitivity/judge-values.js';
import type { Column, Schema, Table } from '../../sql/schema.js';
import type { KeyValueStore } from '../../store/key-value.js';
import { sampleTable } from './sample-table.js';

export interface SamplingLimits {
  readonly maxMs: number;
  readonly signal?: AbortSignal;
}

/** Keeps a verdict on the values of each text and JSON column of a datasource. It never keeps a value. */
export interface ColumnSampler {
  /** Samples a bounded number of tables first. The columns of the others are `not sampled`. */
  verdictsFor(schema: Schema, model: SemanticModel): Promise<SemanticModel['valueVerdict']>;
  sampleDue(schema: Schema, limits: SamplingLimits): Promise<void>;
  /** Samples these columns again, unless values have been found in them since. */
  judgeEmptyAgain(table: Table, columns: readonly Column[], schema: Schema): Promise<Map<Column, ValueVerdict>>;
  /** False once a verdict has changed since the model got them. */
  isCurrent(model: SemanticModel): boolean;
}

interface SamplerServices {
  readonly store: KeyValueStore;
  readonly now: () => number;
  readonly log: Log;
}

const tableVerdictsSchema = z.object({
  dueAt: z.number(),
  columns: z.array(z.tuple([z.string(), valueVerdictSchema])),
});
const storedVerdictsSchema = z.array(z.tuple([z.string(), tableVerdictsSchema]));

const [minuteMs, hourMs, dayMs] = [60_000, 3_600_000, 86_400_000];
/** Bounds the tables that are sampled while an agent opens, and those that one pass samples again. */
const maxTables = 200;
const openingMs = 10_000;

/** The columns to sample, each with a key that changes if the column becomes another one. */
const sampledColumns = memoize((table: Table): ReadonlyMap<Column, string> => {
  const definition = table.definition ? digest(table.definition).slice(0, 8) : '';
  const columns = table.columns.filter((column) => hasJudgedValues(column) && !classifyColumn(table, column));
  return new Map(columns.map((column) => [column, `${column.name} ${column.nativeType} ${definition}`]));
});

export function createColumnSampler(
  datasource: Datasource,
  key: string,
  { store, now, log }: SamplerServices,
): ColumnSampler {
  const storeKey = `value-verdicts:${key}`;
  const known = new Map<string, z.infer<typeof tableVerdictsSchema>>();
  let handedOut = new WeakSet<object>();
  const firstSamples = memoize((_: Schema) => new Map<string, Promise<void>>());
  let loading: Promise<void> | undefined;
  const logStoreFailure = (err: unknown): void => log.warn({ err }, 'Verdicts on columns could not use the store');
  const verdictsOf = (table: Table): Map<string, ValueVerdict> => new Map(known.get(table.name)?.columns);

  async function load(): Promise<void> {
    const stored = storedVerdictsSchema.safeParse(await store.get(storeKey).catch(logStoreFailure));
    for (const [table, verdicts] of stored.data ?? []) known.set(table, verdicts);
  }

  /** Returns whether a verdict changed. */
  async function sample(table: Table, schema: Schema): Promise<boolean> {
    const columns = sampledColumns(table);
    const found = await sampleTable(table, [...columns.keys()], schema, datasource).catch((error: unknown) => {
      const code = error instanceof Problem ? error.code : 'unexpected';
      // Only the code, because an engine's message can quote a value.
      if (!known.has(table.name)) log.warn({ table: table.name, code }, 'A table could not be sampled');
      return undefined;
    });
    const before = verdictsOf(table);
    const after = [...columns].map(([column, id]): [string, ValueVerdict] => {
      const [old, verdict] = [before.get(id), found?.verdicts.get(column) ?? 'not sampled'];
      // A failure, or a table that is empty during a reload, does not undo an earlier verdict.
      const keepsOld =
        old && old !== 'not sampled' && (verdict === 'empty' || (verdict === 'not sampled' && old !== 'empty'));
      return [id, keepsOld ? old : verdict];
    });
    const isUnsettled = after.some(([, verdict]) => verdict === 'empty' || verdict === 'not sampled');
    const retryMs = !found || found.isWhole ? minuteMs : hourMs;
    known.set(table.name, { dueAt: now() + (isUnsettled ? retryMs : dayMs), columns: after });
    return after.some(([id, verdict]) => before.get(id) !== verdict);
  }

  /** The tables with a column that has no verdict, and the tables that are due again, longest due first. */
  async function findWork({ tables }: Schema): Promise<{ unjudged: Table[]; due: Table[] }> {
    loading ??= load();
    await loading;
    const dueAt = (table: Table): number => known.get(table.name)?.dueAt ?? 0;
    const [unjudged, due]: [Table[], Table[]] = [[], []];
    for (const table of tables) {
      const [ids, verdicts] = [[...sampledColumns(table).values()], verdictsOf(table)];
      if (ids.some((id) => !verdicts.has(id))) unjudged.push(table);
      else if (ids.length > 0 && dueAt(table) <= now()) due.push(table);
    }
    return { unjudged, due: due.sort((a, b) => dueAt(a) - dueAt(b)).slice(0, maxTables) };
  }

  async function sampleAll(tables: readonly Table[], schema: Schema, { maxMs, signal }: SamplingLimits): Promise<void> {
    if (tables.length === 0) return;
    const deadline = now() + maxMs;
    // Two at a time leaves connections for questions.
    const limit = pLimit(2);
    const changes = await Promise.all(
      tables.map((table) => limit(() => now() < deadline && !signal?.aborted && sample(table, schema))),
    );
    if (changes.includes(true)) handedOut = new WeakSet();
    const entries = schema.tables.flatMap(({ name }) => (known.has(name) ? [[name, known.get(name)]] : []));
    await store.set(storeKey, entries, 30 * dayMs).catch(logStoreFailure);
  }

  async function sampleFirst(schema: Schema, model: SemanticModel): Promise<void> {
    const { unjudged, due } = await findWork(schema);
    const modelled = new Set(model.tables.map(({ name }) => name));
    unjudged.sort((a, b) => Number(modelled.has(b.name)) - Number(modelled.has(a.name)));
    await sampleAll([...unjudged, ...due].slice(0, maxTables), schema, { maxMs: openingMs });
  }

  return {
    async verdictsFor(schema, model) {
      // An agent also opens again for new verdicts, and its next question should not wait for more samples.
      const started = firstSamples(schema);
      if (!started.has(model.version)) started.set(model.version, sampleFirst(schema, model));
      await started.get(model.version);
      const verdicts = new Map<Column, ValueVerdict>();
      for (const table of schema.tables) {
        const stored = verdictsOf(table);
        for (const [column, id] of sampledColumns(table)) verdicts.set(column, stored.get(id) ?? 'not sampled');
      }
      const valueVerdict = (column: Column): ValueVerdict | undefined => verdicts.get(column);
      handedOut.add(valueVerdict);
      return valueVerdict;
    },
    async sampleDue(schema, limits) {
      const { unjudged, due } = await findWork(schema);
      await sampleAll([...unjudged, ...due], schema, limits);
    },
    async judgeEmptyAgain(table, columns, schema) {
      const verdictOf = (column: Column): ValueVerdict =>
        verdictsOf(table).get(sampledColumns(table).get(column) ?? '') ?? 'not sampled';
      if (columns.some((column) => verdictOf(column) === 'empty') && (await sample(table, schema)))
        handedOut = new WeakSet();
      return new Map(columns.map((column) => [column, verdictOf(column)]));
    },
    isCurrent: ({ valueVerdict }) => valueVerdict !== undefined && handedOut.has(valueVerdict),
  };
}
