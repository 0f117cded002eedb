import { appendFileSync } from 'node:fs';
import type { ImportNote } from '../import-summary.js';
import { type AddFileUsage, checkFileLimit } from '../limits.js';
import type { FileReadings, ReadingQuestion } from '../readings.js';
import { planColumnImport } from './column-plan.js';
import { emptyColumnProfile } from './column-profile.js';
import type { FormatHints } from './conventions.js';
import { createReadingChooser } from './reading-chooser.js';
import type { SpooledTable } from './spool-tables.js';
import { makeNamesUnique } from './unique-names.js';

export interface StagedCsv {
  readonly columns: readonly { readonly name: string; readonly sqlType: string; readonly unit?: string }[];
  readonly notes: readonly ImportNote[];
  readonly questions: readonly ReadingQuestion[];
  readonly longestLine: number;
}

/** Writes the table to `path` as an unambiguous CSV. `place` tells it from the other tables of the import. */
export async function stageTable(
  table: SpooledTable,
  { path, place, readings, addUsage }: { path: string; place: string; readings: FileReadings; addUsage: AddFileUsage },
): Promise<StagedCsv> {
  const { names, profiles } = table;
  const kept = Array.from({ length: Math.max(names.length, profiles.length) }, (_, index) => ({
    index,
    wanted: names[index] || `column_${index + 1}`,
    profile: profiles[index] ?? emptyColumnProfile(),
  })).filter(({ index, profile }) => names[index] || Object.keys(profile.first).length > 0);
  checkFileLimit('columns', kept.length);
  addUsage('tables', 1);
  addUsage('rows', table.rows);
  addUsage('cells', kept.length * table.rows);
  const unique = makeNamesUnique(kept.map(({ wanted }) => wanted));
  const { choose, questions } = createReadingChooser(place, readings);
  const hints = { ...buildFormatHints(table), choose };
  const columns = kept.map(({ index, wanted, profile }, at) => {
    const name = unique[at] ?? wanted;
    const renamed: ImportNote[] = name === wanted ? [] : [{ kind: 'renamed', from: wanted, to: name }];
    return { index, name, renamed, ...planColumnImport(name, profile, hints) };
  });

  let longestLine = 0;
  for await (const batch of table.batches()) {
    let text = '';
    for (const [, cells] of batch) {
      const fields = columns.map(({ index, write }) => (cells[index] ? write(cells[index]) : '')).join(',');
      longestLine = Math.max(longestLine, fields.length);
      text += `${fields}\n`;
    }
    appendFileSync(path, text);
  }
  return {
    columns: columns.map(({ name, sqlType, unit }) => ({ name, sqlType, unit })),
    notes: [...table.notes, ...columns.flatMap(({ renamed, notes }) => [...renamed, ...notes])],
    questions: [...table.questions, ...questions],
    longestLine,
  };
}

/** Where the decimal mark is a comma, spreadsheets separate fields with semicolons. */
function buildFormatHints({ names, profiles, separator }: SpooledTable): Omit<FormatHints, 'choose'> {
  const isEastAsian = /[\p{Script=Han}\p{Script=Hangul}\p{Script=Katakana}]/u.test(names.join(''));
  const usesPoint = separator === ',' || isEastAsian || profiles.some(({ unit }) => /^[¥$£]$/.test(unit ?? ''));
  return { profiles, defaultDecimalMark: usesPoint ? 'point' : undefined, yearMayComeFirst: isEastAsian };
}
