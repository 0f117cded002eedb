import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { DataReader } from '../../access/access.js';
import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import { resolveWithin } from '../../base/resolve-within.js';
import type { SemanticModel } from '../../semantic/model.js';
import { columnByRef, pluckNames } from '../../semantic/schema-lookup.js';
import type { Dialect } from '../../sql/dialect.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Join, Table } from '../../sql/schema.js';
import { canSample } from '../samples/sampler.js';
import type { ProbeCache } from './probe-cache.js';
import { buildJoinProbe, keysMatch } from './profile-join.js';
import { buildFirstRowsProbe, canProfile, completeProfile } from './profile-table.js';
import { suggestJoins } from './suggest-joins.js';
import { type JoinProfile, type ProbeRunner, profileLimits, type TableProfile } from './table-profile.js';

export interface ProfiledJoin extends Join {
  readonly profile?: JoinProfile;
  /** Nobody has declared it: the names suggest it, and the rows agree. */
  readonly found?: boolean;
}

export interface Profiles {
  readonly tables: readonly TableProfile[];
  readonly joins: readonly ProfiledJoin[];
}

export interface Profiler {
  /** What is known of the tables and of the joins between them. It waits only a moment for what is not. */
  profile(tables: readonly Table[], declared: readonly Join[], reader: DataReader): Promise<Profiles>;
  /** With no deadline, and reading again what is due. */
  profileAhead(
    tables: readonly Table[],
    declared: readonly Join[],
    reader: DataReader,
    signal?: AbortSignal,
  ): Promise<void>;
  /** Does what questions had no time for. */
  finishProfiles(signal?: AbortSignal): Promise<void>;
  readFirstRows(table: Table, reader: DataReader, signal?: AbortSignal): Promise<TableProfile | undefined>;
  /** Two people with the same key get the same profile of the table. */
  cacheKey(table: Table, reader: DataReader): string | undefined;
}

/** By the position of each table and join. */
interface PartialProfiles {
  readonly tables: (TableProfile | undefined)[];
  joins: ProfiledJoin[][];
}

/** How long a question waits for tables that have no profile yet. */
const waitMs = 3000;

export function createProfiler(cache: ProbeCache, { valueVerdict }: SemanticModel): Profiler {
  const unfinished = new LRUCache<string, (signal?: AbortSignal) => Promise<void>>({ max: 50 });
  const firstRowsProbe = memoize((dialect: Dialect) =>
    memoize((table: Table) => {
      // Reading an empty column costs a search for its first values.
      const columns = table.columns
        .filter((column) => canProfile(column) && canSample(column) && valueVerdict?.(column) !== 'empty')
        .slice(0, profileLimits.columns);
      return columns.length > 0 ? buildFirstRowsProbe(table, columns, dialect) : undefined;
    }),
  );

  async function profileTable(table: Table, reader: DataReader, run: ProbeRunner): Promise<TableProfile | undefined> {
    const probe = firstRowsProbe(reader.dialect)(table);
    const first = probe && (await run(probe));
    if (!first) return undefined;
    const profile = { ...(await completeProfile(table, first, reader.dialect, run)), table: table.name };
    return isOpenToSql(reader.guard)(reader.dialect)(table) ? profile : keepTextLists(profile, table);
  }

  async function profileJoin(join: ProfiledJoin, reader: DataReader, run: ProbeRunner): Promise<ProfiledJoin[]> {
    const keys = [
      ...join.columns.map((column) => ({ table: join.from, column })),
      ...join.references.map((column) => ({ table: join.to, column })),
    ];
    const mayRead = keys.length === 2 && keys.every((key) => canSample(columnByRef(reader.schema, key)));
    const profile = mayRead ? await run(buildJoinProbe(join, reader)) : undefined;
    const isConfirmed = profile !== undefined && profile.rows > 0 && keysMatch(profile);
    return join.found && !isConfirmed ? [] : [{ ...join, profile }];
  }

  /** Each result is put in `into` as it comes, so that a slow table holds up no other. */
  async function collect(
    tables: readonly Table[],
    declared: readonly Join[],
    reader: DataReader,
    run: ProbeRunner,
    into: PartialProfiles,
  ): Promise<void> {
    const open = tables.filter(isOpenToSql(reader.guard)(reader.dialect));
    const isOpen = (name: string): boolean => open.some((table) => table.name === name);
    const suggested = suggestJoins(open).filter(
      ({ from, columns: [column = ''] }) =>
        !declared.some((join) => join.from === from && join.columns.includes(column)),
    );
    const joins: ProfiledJoin[] = [...declared, ...suggested.map((join) => ({ ...join, found: true }))];
    into.joins = declared.map((join) => [join]);
    await Promise.all(
      tables.map(async (table, at) => {
        into.tables[at] = await profileTable(table, reader, run);
      }),
    );
    await Promise.all(
      joins.map(async (join, at) => {
        if (isOpen(join.from) && isOpen(join.to)) into.joins[at] = await profileJoin(join, reader, run);
      }),
    );
  }

  const profileAhead: Profiler['profileAhead'] = async (tables, declared, reader, signal) => {
    // One statement at a time, so that a question's own need not queue behind them all.
    const run = pLimit(1);
    const request = { reader, signal, refresh: true };
    await collect(tables, declared, reader, (probe) => run(() => cache.run(probe, request)), { tables: [], joins: [] });
  };

  return {
    profileAhead,
    async profile(tables, declared, reader) {
      const finishLater = (): void =>
        void unfinished.set(digest(reader.fingerprint, pluckNames(tables)), (signal) =>
          profileAhead(tables, declared, reader, signal),
        );
      const request = { reader, signal: AbortSignal.timeout(waitMs), refresh: false, onUnfinished: finishLater };
      const found: PartialProfiles = { tables: [], joins: [] };
      await resolveWithin(
        waitMs,
        collect(tables, declared, reader, (probe) => cache.run(probe, request), found),
      );
      return { tables: found.tables.filter((profile) => profile !== undefined), joins: found.joins.flat() };
    },
    async finishProfiles(signal) {
      while (unfinished.size > 0 && !signal?.aborted) await unfinished.pop()?.(signal);
    },
    async readFirstRows(table, reader, signal) {
      const probe = firstRowsProbe(reader.dialect)(table);
      const first = probe && (await cache.run(probe, { reader, signal, refresh: true }));
      return first && { ...first, table: table.name };
    },
    cacheKey(table, reader) {
      const probe = firstRowsProbe(reader.dialect)(table);
      return probe && cache.keyOf(probe, reader);
    },
  };
}

/** Whether free SQL gets the same rows and columns of the table as metrics do. */
const isOpenToSql = memoize((guard: DataReader['guard']) =>
  memoize((dialect: Dialect) =>
    memoize((table: Table): boolean => {
      const sql = `SELECT * FROM ${qualifiedTableName(table, dialect)}`;
      return ignoreProblem(() => guard(sql, 'free').text === guard(sql, 'defined').text) ?? false;
    }),
  ),
);

/** Someone who has a table only through metrics needs the values to filter by, and gets no figure of a single row. */
function keepTextLists({ columns, ...profile }: TableProfile, table: Table): TableProfile {
  const isText = (name: string): boolean => table.columns.some((each) => each.name === name && each.type === 'text');
  return {
    ...profile,
    rows: 0,
    allRows: false,
    columns: columns
      .filter(({ name, holds }) => isText(name) && !holds)
      .map((column) => ({ ...column, spellings: [], unique: false })),
  };
}
