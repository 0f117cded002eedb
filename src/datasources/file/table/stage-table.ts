import { appendFileSync } from 'node:fs';
import type { ImportNote } from '../imported.js';
import { requireWithin, type Spend } from '../limits.js';
import { planColumn } from './column-plan.js';
import type { Surroundings } from './conventions.js';
import { uniqueNames } from './names.js';
import { emptyProfile } from './profile.js';
import type { Grid } from './row.js';
import { spoolAt } from './spool.js';
import { type Surveyed, survey } from './survey.js';

export interface CleanTable {
  readonly columns: readonly { readonly name: string; readonly sqlType: string; readonly unit?: string }[];
  readonly notes: readonly ImportNote[];
  readonly longestLine: number;
}

/** Writes the grid's table to `path` as a CSV that reads only one way. Nothing, if it has no rows of data. */
export async function stageTable(grid: Grid, path: string, spend: Spend): Promise<CleanTable | undefined> {
  const spool = spoolAt(`${path}.rows`, spend);
  const surveyor = survey(grid.separator !== undefined, spool.add);
  const gridNotes = await grid.read(surveyor.add);
  const found = surveyor.finish();
  if (found.rows === 0) return undefined;

  const { names, profiles, dropped } = found;
  const kept = Array.from({ length: Math.max(names.length, profiles.length) }, (_, index) => ({
    index,
    wanted: names[index] || `column_${index + 1}`,
    profile: profiles[index] ?? emptyProfile(),
  })).filter(({ index, profile }) => names[index] || Object.keys(profile.first).length > 0);
  requireWithin('columns', kept.length);
  spend('tables', 1);
  spend('rows', found.rows);
  spend('cells', kept.length * found.rows);
  const unique = uniqueNames(kept.map(({ wanted }) => wanted));
  const around = surroundingsOf(found, grid);
  const columns = kept.map(({ index, wanted, profile }, at) => {
    const name = unique[at] ?? wanted;
    const renamed: ImportNote[] = name === wanted ? [] : [{ kind: 'renamed', from: wanted, to: name }];
    return { index, name, renamed, ...planColumn(name, profile, around) };
  });

  let longestLine = 0;
  for await (const batch of spool.batches()) {
    let text = '';
    for (const [line, cells] of batch) {
      if (dropped.has(line)) continue;
      const fields = columns.map(({ index, write }) => (cells[index] ? write(cells[index]) : '')).join(',');
      longestLine = Math.max(longestLine, fields.length);
      text += `${fields}\n`;
    }
    appendFileSync(path, text);
  }
  return {
    columns: columns.map(({ name, sqlType, unit }) => ({ name, sqlType, unit })),
    notes: [...gridNotes, ...found.notes, ...columns.flatMap(({ renamed, notes }) => [...renamed, ...notes])],
    longestLine,
  };
}

/** Where the decimal mark is a comma, spreadsheets separate fields with semicolons. */
function surroundingsOf({ names, profiles }: Surveyed, { separator }: Grid): Surroundings {
  const isEastAsian = /[\p{Script=Han}\p{Script=Hangul}\p{Script=Katakana}]/u.test(names.join(''));
  const usesPoint = separator === ',' || isEastAsian || profiles.some(({ unit }) => /^[¥$£]$/.test(unit ?? ''));
  return { profiles, usualMark: usesPoint ? 'point' : undefined, yearMayLead: isEastAsian };
}
