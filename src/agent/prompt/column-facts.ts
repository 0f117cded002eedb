import { timeStorageDescriptions } from '../../base/problems/guard.js';
import type { ProfiledJoin } from '../../catalog/profile/profiler.js';
import type { ColumnProfile, TableProfile } from '../../catalog/profile/table-profile.js';
import type { Column } from '../../sql/schema.js';

/** In fewer rows, values differ by chance. */
const minRowsForUnique = 20;

const heldKinds: Readonly<Record<string, string | undefined>> = {
  ...timeStorageDescriptions,
  time: 'times as text',
  number: 'numbers as text',
};

export function describeRowCount({ rows, allRows }: TableProfile): string | undefined {
  if (!allRows) return rows > 0 ? `at least ${Number(rows.toPrecision(1))} rows` : undefined;
  return rows < 100 ? `${rows} rows` : `about ${Number(rows.toPrecision(2))} rows`;
}

/** What the profile adds to a column's declaration. `known` is what that says already. */
export function describeColumnFacts(
  column: Column,
  profile: ColumnProfile,
  { rows, allRows }: TableProfile,
  known: { readonly isKey: boolean; readonly isPrimary: boolean; readonly storage?: string },
): (string | false | undefined)[] {
  const { values, complete, hasNulls, isEmpty, nullMarkers, unique, holds, spellings, range } = profile;
  if (isEmpty) return [rows > 0 && allRows && 'always NULL'];
  const write = (texts: readonly string[]): string =>
    texts.map((text) => (column.type === 'text' ? JSON.stringify(text) : text)).join(',');
  // Sorted by text, because the commonest value may change from day to day.
  const sorted = column.type === 'number' ? values.toSorted((a, b) => Number(a) - Number(b)) : values.toSorted();
  const isListed = values.length > 0 && (column.type === 'text' || !known.isKey);
  const isListWhole = isListed && complete;
  const storage = holds && heldKinds[holds];
  return [
    storage !== known.storage && storage,
    isListWhole && write(sorted),
    !isListWhole && spellings.length > 0 && `like ${write(spellings)}`,
    isListed && !complete && !(holds && spellings.length > 0) && `${write(sorted)},…`,
    !isListWhole && !known.isKey && range && `${range[0]} to ${range[1]}`,
    nullMarkers.length > 0 && `${write(nullMarkers)} may mean none`,
    unique && !known.isPrimary && allRows && rows >= minRowsForUnique && canBeKey(column, profile) && 'unique',
    hasNulls && 'has NULLs',
  ];
}

export function describeJoinFacts({ profile, found, fansOut, oneToOne }: ProfiledJoin): (string | false | undefined)[] {
  const percent = profile?.rows ? Math.round((100 * profile.matched) / profile.rows) : 100;
  const isOneToOne = oneToOne || (profile && profile.rows >= minRowsForUnique && !profile.isManyToOne);
  return [
    found && 'inferred',
    fansOut || profile?.fansOut ? 'not unique there, so the join repeats rows' : isOneToOne && 'seems one to one',
    percent < 98 && `only about ${5 * Math.floor(percent / 5)}% find a row`,
  ];
}

/** Amounts and moments often happen to differ in every row. */
function canBeKey({ type, nativeType }: Column, { holds }: ColumnProfile): boolean {
  return type === 'date' || (!holds?.startsWith('epoch') && (type === 'text' || nativeType.includes('int')));
}
