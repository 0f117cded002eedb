import type { Access } from '../../access/access.js';
import { columnByRef, requireTable } from '../../semantic/schema-lookup.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Join } from '../../sql/schema.js';
import { type JoinProfile, joinProfileSchema, type ProfileProbe, profileLimits } from './table-profile.js';

/** Below 1, because real tables have a few keys whose referenced row was deleted. */
const minMatchRatio = 0.9;

/** For a join on one column. */
export function buildJoinProbe(
  { from, columns: [column = ''], to, references: [reference = ''] }: Join,
  { schema, dialect }: Pick<Access, 'schema' | 'dialect'>,
): ProfileProbe<JoinProfile> {
  const [child, parent] = [from, to].map((name) => qualifiedTableName(requireTable(schema, name), dialect));
  const [own, other] = [dialect.quoteName(column), `p.${dialect.quoteName(reference)}`];
  // 0 and -1 often stand for "none".
  const isSet = columnByRef(schema, { table: from, column }).type === 'number' ? `${own} > 0` : `${own} IS NOT NULL`;
  const sample = `SELECT ${own} AS k FROM ${child} WHERE ${isSet} ${dialect.limitClause(profileLimits.joinRows)}`;
  const keys = `SELECT k, COUNT(*) AS n FROM (${sample}) s GROUP BY k`;
  const found = `SELECT c.n, COUNT(${other}) AS m FROM (${keys}) c LEFT JOIN ${parent} p ON ${other} = c.k GROUP BY c.k, c.n`;
  return {
    sql: `SELECT SUM(n) AS a, SUM(CASE WHEN m > 0 THEN n ELSE 0 END) AS b, MAX(n) AS c, MAX(m) AS d FROM (${found}) f`,
    maxRows: 1,
    onlyCounts: true,
    schema: joinProfileSchema,
    extract({ rows: [cells = []] }) {
      const [rows = 0, matched = 0, mostWithOneKey = 0, mostFound = 0] = cells.map(Number);
      return { rows, matched, isManyToOne: mostWithOneKey > 1, fansOut: mostFound > 1 };
    },
  };
}

export function keysMatch({ rows, matched }: Pick<JoinProfile, 'rows' | 'matched'>): boolean {
  return matched >= rows * minMatchRatio;
}
