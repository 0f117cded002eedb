import { type RawBuilder, sql } from 'kysely';
import type { StoreDatabase, StoreEngine } from '../tables.js';

export interface Migration {
  statements(ddl: StoreEngine['ddl']): readonly string[];
  /** These run after the statements. */
  readonly rewrites?: readonly RowRewrite[];
}

type TextColumns = Readonly<Record<string, string | null>>;

/** It names tables and columns as text, because `StoreTables` describes only the newest format. */
export interface RowRewrite {
  readonly table: string;
  readonly primaryKey: readonly string[];
  readonly columns: readonly string[];
  /** An SQL condition that skips rows with nothing to change. */
  readonly where?: string;
  /** Returns new values by column. It must leave a row that it has already rewritten as it is. */
  rewrite(row: TextColumns, db: StoreDatabase): TextColumns | Promise<TextColumns>;
}

const batchSize = 200;

export async function rewriteRows(
  engine: StoreEngine,
  locked: StoreDatabase,
  { table, primaryKey, columns, where = 'true', rewrite }: RowRewrite,
): Promise<void> {
  const names = (list: readonly string[]): RawBuilder<unknown> => sql.join(list.map((name) => sql.ref(name)));
  const assign = (row: TextColumns, name: string): RawBuilder<unknown> => sql`${sql.ref(name)} = ${row[name]}`;
  let last: TextColumns | undefined;
  do {
    const after = last
      ? sql`(${names(primaryKey)}) > (${sql.join(primaryKey.map((name) => last?.[name]))})`
      : sql`true`;
    const { rows } = await sql<TextColumns>`select ${names([...primaryKey, ...columns])} from ${sql.table(table)}
      where (${sql.raw(where)}) and ${after} order by ${names(primaryKey)} limit ${sql.lit(batchSize)}`.execute(locked);
    await engine.writeBatch(locked, async (db) => {
      for (const row of rows) {
        const next = await rewrite(row, db);
        const changes = Object.keys(next).flatMap((name) => (next[name] === row[name] ? [] : assign(next, name)));
        const key = primaryKey.map((name) => assign(row, name));
        if (changes.length > 0)
          await sql`update ${sql.table(table)} set ${sql.join(changes)} where ${sql.join(key, sql` and `)}`.execute(db);
      }
    });
    last = rows[batchSize - 1];
  } while (last);
}
