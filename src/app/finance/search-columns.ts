import { findColumnMeaning, isKeyColumn } from '../../semantic/column-meaning.js';
import { writeIdentifier, writeTableName } from '../../semantic/compiler/sql/syntax/identifiers.js';
import type { SchemaWithDialect } from '../../semantic/expression.js';
import { guessNumberRole } from '../../semantic/infer/column-role.js';
import { findJoinPath, joinsOfTable, toOneSteps } from '../../semantic/join-path.js';
import type { SemanticModel } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { Column, ColumnRef, Table } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';

// Names only choose what is tried, and in which order. The data decides what matches.
const excludedPattern =
  /\b(test\w*|demo|deleted?|del|removed|void\w*|cancel\w*|internal|invalid|reversed)\b|测试|删除|作废|取消|内部|冲正/;
const statusPattern = /\b(status|state|stage|result|sts)\b|状态/;
const flagPattern = /^(is|has) |\b(flag|valid|enabled)\b|是否|标[志记识]/;
const kindPattern = /\b(type|kind|channel|method|mode|source|category|currency)\b|类型|类别|渠道|方式|来源|币种/;
const timePattern = /\b(at|on|time|date|day|dt|ts|timestamp|month|ym)$|^(dt|ds|date|gmt) |时间|日期|月份/;
const factorPattern = /\b(price|rate|fx)\b|单价|汇率|费率/;
const scalePatterns: readonly (readonly [RegExp, number])[] = [
  [/\b(fen|cents?)\b|(单位|为|金额) ?分(?!\p{Script=Han})/u, 0.01],
  [/\bwan\b|万元/, 10_000],
];
const maxAmountColumns = 12;
const maxJoinDepth = 3;

/** A table that each row of the searched one has at most one row of. At `depth` 0 it is that table itself. */
export interface ReachedTable {
  readonly table: Table;
  readonly depth: number;
  /** A column that is NULL if there is no such row. */
  readonly key?: string;
  /** It records events, as an order does, and not things. */
  readonly isEvent: boolean;
}

export interface AmountColumn {
  readonly column: Column;
  /** A stored value times this is the amount that people see. */
  readonly scale: number;
  /** Its name, its type or the model says that it is an amount. */
  readonly isLikely: boolean;
  /** A price or a rate, which another column is multiplied by. */
  readonly isFactor: boolean;
}

/** A column that may decide which rows count. The lower its `rank`, the more likely that is. */
export interface FilterColumn {
  readonly ref: ColumnRef;
  readonly column: Column;
  readonly rank: number;
  /** Its name says that it marks test, deleted or cancelled rows. */
  readonly isExcluded: boolean;
  /** A time such as `deleted_at`, of which only being set matters. */
  readonly isMark: boolean;
}

export function findReachedTables(table: Table, model: SemanticModel, { schema }: SchemaWithDialect): ReachedTable[] {
  const reached = new Map<string, ReachedTable>([[table.name, { table, depth: 0, isEvent: true }]]);
  for (const [name, { depth }] of reached)
    for (const { to } of depth < maxJoinDepth ? joinsOfTable(model, name).filter(({ from }) => from === name) : []) {
      const steps = reached.has(to) ? undefined : toOneSteps(findJoinPath(model, table.name, to));
      const isEvent = model.tables.some((each) => each.name === to && each.time);
      if (steps)
        reached.set(to, {
          table: requireTable(schema, to),
          depth: steps.length,
          key: steps.at(-1)?.references[0],
          isEvent,
        });
    }
  return [...reached.values()];
}

export function findAmountColumns(table: Table, model: SemanticModel): AmountColumn[] {
  return table.columns
    .flatMap((column) => {
      if (column.type !== 'number' || isKeyColumn(model, table, column.name) || isTimeColumn(column)) return [];
      const meaning = findColumnMeaning(model, table, column.name);
      const scale = meaning.scale ?? scalePatterns.find(([pattern]) => isNamed(column, pattern))?.[1] ?? 1;
      const role = guessNumberRole(column);
      const hasFractions = /decimal|numeric|money|double|float|real/.test(column.nativeType);
      const isLikely =
        role === 'amount' || (role === 'unsure' && hasFractions) || meaning.role === 'measure' || scale !== 1;
      if (!isLikely && (role === 'label' || isNamed(column, statusPattern) || isNamed(column, flagPattern))) return [];
      return { column, scale, isLikely, isFactor: isNamed(column, factorPattern) };
    })
    .sort((a, b) => Number(b.isLikely) - Number(a.isLikely))
    .slice(0, maxAmountColumns);
}

export function findFilterColumns(reached: readonly ReachedTable[], model: SemanticModel): FilterColumn[] {
  return reached
    .flatMap(({ table, depth, isEvent }) => {
      const amounts = findAmountColumns(table, model).filter(({ isLikely }) => isLikely);
      return table.columns.flatMap((column) => {
        const isMark = isTimeColumn(column);
        const isExcluded = isNamed(column, excludedPattern);
        const isFlag = column.type === 'boolean' || isNamed(column, flagPattern);
        if (amounts.some((each) => each.column === column) || (isMark && !isExcluded)) return [];
        if (/\b(reason|remark|note|by|name)$/.test(columnNameToWords(column.name))) return [];
        const ref = { table: table.name, column: column.name };
        if (isExcluded) return { ref, column, isExcluded, isMark, rank: depth / 4 };
        if (isNamed(column, statusPattern))
          return { ref, column, isExcluded, isMark, rank: isEvent ? depth / 2 : depth + 1 };
        return depth < 2 && (isFlag || isNamed(column, kindPattern))
          ? { ref, column, isExcluded, isMark, rank: depth + 1 }
          : [];
      });
    })
    .sort((a, b) => a.rank - b.rank);
}

/** The dates of the table, then those of the events that its rows belong to. */
export function findTimeColumns(reached: readonly ReachedTable[]): ColumnRef[] {
  return reached
    .filter(({ depth, isEvent }) => isEvent && depth < 2)
    .flatMap(({ table }) =>
      table.columns
        .filter((column) => isTimeColumn(column) && !isNamed(column, excludedPattern))
        .map(({ name }) => ({ table: table.name, column: name })),
    );
}

/** A column as the SQL of a metric on `table` names it. */
export function writeModelColumn(ref: ColumnRef, table: Table, source: SchemaWithDialect): string {
  const owner = ref.table === table.name ? '' : `${writeTableName(requireTable(source.schema, ref.table), source)}.`;
  return owner + writeIdentifier(ref.column, source.dialect);
}

/** By its name, or by how its comment starts. */
export function isNamed({ name, comment = '' }: Pick<Column, 'name' | 'comment'>, pattern: RegExp): boolean {
  return pattern.test(columnNameToWords(name)) || pattern.test(columnNameToWords(comment.replace(/\d.*/s, '')));
}

function isTimeColumn({ name, type }: Column): boolean {
  return type === 'date' || type === 'datetime' || (type !== 'boolean' && timePattern.test(columnNameToWords(name)));
}
