import { memoize } from '../../base/memoize.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { ColumnVerdict } from '../../semantic/sensitivity/classify-column.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Column, Schema, Table } from '../../sql/schema.js';
import type { ResolvedGrant } from '../grants/resolve-grant.js';
import { lineageOf } from './column-lineage.js';
import { columnSensitivity, isDeclaredSensitive } from './column-sensitivity.js';

type ColumnGrant = Pick<ResolvedGrant, 'hides' | 'reveals' | 'revealsByName'>;
type JudgeColumn = (table: Table, column: Column) => ColumnVerdict | undefined;

/** Which columns are masked or hidden, by themselves or through the columns that they are computed from. */
export interface ColumnRules {
  /** For a grant with no `hide` and no `reveal`. */
  readonly sensitivity: JudgeColumn;
  concealment(grant: ColumnGrant, table: Table, column: Column): ColumnVerdict | undefined;
}

const plainGrant: ColumnGrant = { hides: () => false, reveals: () => false, revealsByName: () => false };

export function createColumnRules(schema: Schema, model: SemanticModel, { grammar }: Dialect): ColumnRules {
  const ownVerdicts = memoize(
    (table: Table) =>
      new Map(
        table.columns.flatMap((column) => {
          const verdict = columnSensitivity(table, column, model);
          return verdict ? [[column, verdict] as const] : [];
        }),
      ),
  );

  /** With `onlyHide`, sensitive columns count as shown. */
  function createJudge(grant: ColumnGrant, onlyHide: boolean): JudgeColumn {
    const computed = new Map<Column, ColumnVerdict | undefined>();
    const concealsAny = memoize(({ tables }: Schema) =>
      tables.some((table) => table.kind === 'table' && table.columns.some((column) => judge(table, column))),
    );
    const judge: JudgeColumn = (table, column) => {
      if (grant.hides(table, column)) return { sensitivity: 'secret', basis: 'declared' };
      if (grant.revealsByName(column)) return undefined;
      const own = onlyHide || grant.reveals(column) ? undefined : ownVerdicts(table).get(column);
      const lineage = lineageOf(table, schema, grammar).get(column);
      if (!lineage || own?.sensitivity === 'secret') return own;
      const isOpened = isDeclaredSensitive(table, column, model) === false;
      if (!lineage.sources)
        return (
          own ?? (!isOpened && concealsAny(schema) ? { sensitivity: 'personal', basis: 'no definition' } : undefined)
        );
      if (isOpened && !onlyHide) return hideJudges(grant)(table, column);
      if (!computed.has(column)) {
        // Guessed sources can form a cycle.
        computed.set(column, own);
        const inherited = lineage.sources.flatMap((source): ColumnVerdict | [] => {
          const { sensitivity } = judge(source.table, source.column) ?? {};
          return sensitivity
            ? { sensitivity, basis: 'source', detail: `${source.table.name}.${source.column.name}` }
            : [];
        });
        computed.set(column, inherited.find(({ sensitivity }) => sensitivity === 'secret') ?? own ?? inherited[0]);
      }
      return computed.get(column);
    };
    return judge;
  }

  const judges = memoize((grant: ColumnGrant) => createJudge(grant, false));
  const hideJudges = memoize((grant: ColumnGrant) => createJudge(grant, true));
  return { sensitivity: judges(plainGrant), concealment: (grant, table, column) => judges(grant)(table, column) };
}
