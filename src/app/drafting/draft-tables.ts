import type { Join } from '../../sql/schema.js';
import { isEnforcedUnique } from '../../sql/schema.js';
import { holdsMoney } from './choose-aggregates.js';
import { type TableDraft, toJoinEntries } from './model-draft.js';
import { findMeasureUnit } from './profiling/measure-kind.js';
import type { TableOutline } from './profiling/table-outline.js';
import { isDatedByCreation } from './profiling/table-timing.js';
import { chineseNouns } from './spoken-names.js';

/** A table's names and time, and how its columns are shown. */
export function draftTableDescription(outline: TableOutline, parent: TableOutline | undefined): TableDraft {
  const { noun, category, time, rivalTimes, ordinaryFields } = outline;
  const inherited =
    parent?.time && parent.category === 'event' ? `${parent.table.name}.${parent.time.column.name}` : undefined;
  const own = category !== 'thing' || isDatedByCreation(outline) ? time?.column.name : undefined;
  const columns = ordinaryFields.map((field) => {
    const { unit, scale } = findMeasureUnit(field, outline);
    const values = Object.fromEntries([...field.codeLabels].map(([code, word]) => [code, [word]]));
    const isMoney = field.column.type === 'number' && holdsMoney(field, outline);
    return [field.column.name, isMoney ? { format: 'currency', unit, scale } : { values }];
  });
  return {
    note:
      own && rivalTimes.length > 0
        ? `Its time could also be ${rivalTimes.map(({ column }) => column.name).join(' or ')}.`
        : undefined,
    names: category === 'link' ? [] : [...new Set([noun, ...chineseNouns(outline)])].filter(Boolean),
    time: inherited ?? own,
    columns: Object.fromEntries(columns),
  };
}

/** Every table gets its joins and its key, because row rules follow joins. */
export function draftTableJoins({ table }: TableOutline, joins: readonly Join[]): TableDraft {
  const incoming = joins.find(
    ({ to, references }) => to === table.name && !isEnforcedUnique(table, [references[0] ?? '']),
  );
  return {
    key: incoming && [...incoming.references],
    joins: toJoinEntries(joins.filter(({ from }) => from === table.name)),
  };
}

export function draftSensitiveColumns({ sensitive }: TableOutline): NonNullable<TableDraft['columns']> {
  return Object.fromEntries(
    [...sensitive].map(([column, why]) => [
      column,
      { note: why === 'name' ? undefined : `Its values look like ${why}.`, sensitive: true },
    ]),
  );
}
