import { Problem } from '../../base/problem.js';
import type { Schema } from '../../sql/schema.js';
import { assembleSchema, type CatalogQueries } from '../assemble-schema.js';
import type { ReadRows } from '../sessions/engine.js';
import { declaredValueType } from './declared-type.js';
import { sqliteDialect } from './dialect.js';

/** Shadow tables are the internal storage of a full-text index. */
const listTablesSql = `SELECT name, type, wr FROM pragma_table_list
  WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'`;

export async function introspect(read: ReadRows): Promise<Schema> {
  try {
    return await assembleSchema('main', catalogQueries([]), read, declaredValueType);
  } catch (error) {
    if (!isQueryFailure(error)) throw error;
    return assembleSchema('main', catalogQueries(await findBrokenTables(read)), read, declaredValueType);
  }
}

function catalogQueries(broken: readonly string[]): CatalogQueries {
  const t = `WITH t AS MATERIALIZED (${listTablesSql} AND name NOT IN (${broken.map(sqliteDialect.quoteText).join(', ')}))`;
  return {
    tables: `${t} SELECT 'main', name, type = 'view', NULL FROM t`,
    // An INTEGER PRIMARY KEY is never null, though it is not declared so.
    columns: `${t}
      SELECT 'main', t.name, c.name, c.type, NOT (c."notnull" OR (c.pk AND (t.wr OR upper(c.type) = 'INTEGER'))), NULL
      FROM t CROSS JOIN pragma_table_xinfo(t.name) c WHERE c.hidden <> 1`,
    keys: `${t}
      SELECT 'main', t.name, '' AS id, 'p', c.name, NULL, NULL, NULL, c.pk AS n
      FROM t CROSS JOIN pragma_table_info(t.name) c WHERE c.pk
      UNION ALL
      SELECT 'main', t.name, i.name, 'u', c.name, NULL, NULL, NULL, c.seqno
      FROM t CROSS JOIN pragma_index_list(t.name) i CROSS JOIN pragma_index_info(i.name) c
      WHERE i."unique" AND NOT i.partial
      UNION ALL
      SELECT 'main', t.name, -f.id, 'f', f."from", 'main', f."table", f."to", f.seq
      FROM t CROSS JOIN pragma_foreign_key_list(t.name) f
      ORDER BY id, n`,
    definitions: `${t}
      SELECT 'main', name, NULL, sql FROM sqlite_schema WHERE type = 'view'
      UNION ALL
      SELECT 'main', s.name, c.name, s.sql FROM sqlite_schema s CROSS JOIN pragma_table_xinfo(s.name) c
      WHERE s.type = 'table' AND s.name IN (SELECT name FROM t) AND c.hidden IN (2, 3)`,
  };
}

/** A view over a dropped table, or a virtual table whose module is missing, fails any query that describes it. */
async function findBrokenTables(read: ReadRows): Promise<string[]> {
  const broken: string[] = [];
  for (const [name] of await read(`${listTablesSql} AND type <> 'table'`)) {
    await read(`SELECT count(*) FROM pragma_table_xinfo(${sqliteDialect.quoteText(name ?? '')})`).catch(
      (error: unknown) => {
        if (!isQueryFailure(error)) throw error;
        broken.push(name ?? '');
      },
    );
  }
  return broken;
}

function isQueryFailure(error: unknown): boolean {
  return error instanceof Problem && error.code === 'query_failed';
}
