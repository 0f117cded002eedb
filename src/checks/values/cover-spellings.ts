import { z } from 'zod';
import type { Access } from '../../access/access.js';
import { groupBy } from '../../base/group-by.js';
import type { ValueField, ValueSearch, ValueSearchOptions } from '../../catalog/value-lookup.js';
import type { MetricFilter } from '../../semantic/queries/metric-query.js';
import { applyEdits } from '../../sql/edits.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import type { Result } from '../../sql/result.js';
import { spellingKey } from '../../text/spellings.js';
import { resolveSelectBlocks } from '../sql-analysis/select-blocks.js';
import { findTextComparisons } from './text-comparisons.js';

/** A filter `combined` these spellings, or a grouping kept them `apart`. For `unchecked` values, the search gave up. */
export const spellingNoteSchema = z.object({
  kind: z.literal('spellings'),
  state: z.enum(['combined', 'apart', 'unchecked']),
  values: z.array(z.string()).readonly(),
});

export type SpellingNote = Readonly<z.infer<typeof spellingNoteSchema>>;

interface SpellingContext extends ValueSearchOptions {
  readonly reader: Access;
  readonly values: ValueSearch;
}

/** Adds every stored spelling of their values to the `in` and `not_in` filters, which stay lists that an index serves. */
export async function coverFilterSpellings(
  filters: readonly MetricFilter[],
  context: SpellingContext,
): Promise<{ filters: MetricFilter[]; notes: SpellingNote[] }> {
  const covered = await Promise.all(
    filters.map(async (filter) => {
      const dimension = context.reader.model.dimensions.find(
        ({ name }) => name.toLowerCase() === filter.field.toLowerCase(),
      );
      if (!dimension || (filter.op !== 'in' && filter.op !== 'not_in')) return { filter, notes: [] };
      const texts = filter.values.filter((value) => typeof value === 'string');
      const { spellings, notes } = await findSpellings(dimension, texts, context);
      return { filter: { ...filter, values: [...new Set([...filter.values, ...spellings])] }, notes };
    }),
  );
  return { filters: covered.map(({ filter }) => filter), notes: covered.flatMap(({ notes }) => notes) };
}

/** The same for a statement's `=`, `<>` and `IN` between a text column and literals. */
export async function coverSqlSpellings(
  sql: string,
  context: SpellingContext,
): Promise<{ sql: string; notes: SpellingNote[] }> {
  const { dialect } = context.reader;
  const parsed = parseSqlQuery(sql, dialect.grammar);
  const comparisons = resolveSelectBlocks(parsed, context.reader)
    .flatMap(findTextComparisons)
    .filter(({ widen }) => widen);
  const covered = await Promise.all(
    [...groupBy(comparisons, ({ column }) => column)].map(async ([column, group]) => {
      const field = { table: group[0]?.table.name ?? '', column: column.name };
      const { spellings, notes } = await findSpellings(
        field,
        group.map(({ value }) => value),
        context,
      );
      const edits = group.flatMap(({ value, widen }) => {
        const others = spellings.filter((each) => each !== value && spellingKey(each) === spellingKey(value));
        return widen && others.length > 0 ? widen(others.map(dialect.quoteText)) : [];
      });
      return { edits, notes };
    }),
  );
  const edits = new Map(covered.flatMap((each) => each.edits).map((edit) => [edit.from, edit]));
  return {
    sql: edits.size > 0 ? applyEdits(parsed.tokens, [...edits.values()]) : sql,
    notes: covered.flatMap(({ notes }) => notes),
  };
}

/** Names the first value of each grouping that has rows under more than one spelling. */
export function findSplitSpellings({ columns, rows }: Result): SpellingNote[] {
  return columns.flatMap(({ role, type }, at): SpellingNote[] => {
    if (role !== 'dimension' || type !== 'text') return [];
    const [values] = groupSpellings([...new Set(rows.flatMap((row) => row[at] ?? []))]);
    return values ? [{ kind: 'spellings', state: 'apart', values }] : [];
  });
}

async function findSpellings(
  field: ValueField,
  asked: readonly string[],
  { values, signal, fresh }: SpellingContext,
): Promise<{ spellings: readonly string[]; notes: SpellingNote[] }> {
  const found = await values.findSpellings(field, asked, { signal, fresh });
  if (!found) return { spellings: [], notes: [] };
  const notes = groupSpellings(found.values).map(
    (group): SpellingNote => ({ kind: 'spellings', state: 'combined', values: group }),
  );
  if (!found.complete) notes.push({ kind: 'spellings', state: 'unchecked', values: [...new Set(asked)] });
  return { spellings: found.values, notes };
}

function groupSpellings(values: readonly string[]): string[][] {
  return [...groupBy(values, spellingKey).values()].filter(({ length }) => length > 1);
}
