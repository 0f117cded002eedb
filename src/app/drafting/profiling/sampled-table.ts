import type { ColumnProfile } from '../../../catalog/profile/table-profile.js';
import { type ColumnWords, type TableWords, toTableWords } from '../../../catalog/profile/table-words.js';
import type { Cell } from '../../../sql/result.js';
import type { Column, Table } from '../../../sql/schema.js';
import { extractChineseName, parseCodeLabels } from './column-comment.js';
import { namesSameThing, withoutWarehouseWords } from './table-nouns.js';

/** A table as its names and first rows describe it. */
export interface SampledTable extends TableWords {
  /** The Chinese noun, if the table's comment starts with one. */
  readonly chineseName?: string;
  readonly fields: readonly SampledField[];
}

export interface ColumnSample {
  /** Its values in the first rows, without blanks. */
  readonly values: readonly string[];
  /** The same with blanks, so that the cells of one row have one index. */
  readonly cells: readonly Cell[];
  /** The table has no other rows. */
  readonly isWhole: boolean;
  readonly profile?: ColumnProfile;
}

export interface SampledField extends ColumnWords, ColumnSample {
  readonly chineseName?: string;
  /** What its comment says its stored values stand for. */
  readonly codeLabels: ReadonlyMap<string, string>;
}

export type ColumnSamples = ReadonlyMap<Column, ColumnSample>;

export function buildSampledTables(tables: readonly Table[], samples: ColumnSamples): SampledTable[] {
  return withoutWarehouseWords(toTableWords(tables)).map(({ table, noun, fields }) => ({
    table,
    noun,
    chineseName: extractChineseName(table.comment)?.replace(
      /(?<=..)(基本|基础)?(信息表?|档案表?|(主|维|维度|事实)?表|(每?日|月末|月度)?快照表?)$/,
      '',
    ),
    fields: fields.map(({ column, words }) => ({
      column,
      words,
      chineseName: extractChineseName(column.comment, samples.get(column)?.values),
      codeLabels: parseCodeLabels(column, samples.get(column)?.values),
      values: [],
      cells: [],
      isWhole: false,
      ...samples.get(column),
    })),
  }));
}

/**
 * Tests both the name and the Chinese name from the comment. A name in pinyin initials can only match through the
 * comment.
 */
export function hasNameMatching(named: SampledTable | SampledField, pattern: RegExp): boolean {
  const own = 'noun' in named ? named.noun : named.words;
  return pattern.test(own) || (named.chineseName !== undefined && pattern.test(named.chineseName));
}

export function hasChineseCharacters(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

/** Adds the noun unless it is already there: for "customer", both "city" and "customer city" give "customer city". */
export function prefixWithNoun(noun: string, words: string): string {
  if (hasChineseCharacters(noun) && hasChineseCharacters(words)) {
    const overlap =
      [...noun].map((_, at) => noun.slice(at)).find((end) => end.length > 1 && words.startsWith(end)) ?? '';
    return words.includes(noun) ? words : noun + words.slice(overlap.length);
  }
  const [head, last] = [words.split(' ')[0], noun.split(' ').at(-1)];
  if (` ${words} `.includes(` ${noun} `)) return words;
  return head === last ? `${noun}${words.slice(head?.length)}` : `${noun} ${words}`;
}

export function countDistinctSamples({ values }: SampledField): number {
  return new Set(values).size;
}

/** The column that names a row, or the two that name a person. */
export function findLabelFields({ noun, chineseName, fields }: SampledTable): SampledField[] {
  const texts = fields.filter(({ column }) => column.type === 'text');
  const findByName = (...names: string[]): SampledField[] =>
    names
      .flatMap((name) => texts.find(({ words }) => words.replaceAll(' ', '') === name.replaceAll(' ', '')) ?? [])
      .slice(0, 1);
  const person = [
    ...findByName('first name', 'given name', 'fname'),
    ...findByName('last name', 'family name', 'surname', 'lname'),
  ];
  const named = findByName(
    `${noun} name`,
    'name',
    'full name',
    noun,
    `${noun}名称`,
    `${noun}姓名`,
    `${noun}名`,
    '名称',
    '姓名',
  );
  if (named.length > 0) return named;
  if (person.length === 2) return person;
  const commented = texts.find((field) =>
    ['', chineseName].some((own) => ['名称', '姓名'].some((end) => field.chineseName === own + end)),
  );
  if (commented) return [commented];
  // `cust_name`, or `account_name` in a table of corporate accounts.
  const shortened = texts.find(({ words }) => {
    const [, stem] = /^(.+?) ?(?:name|nm|mc)$/.exec(words) ?? [];
    return stem && (/^(real|legal|display|company|short)$/.test(stem) || namesSameThing(stem, noun));
  });
  return shortened ? [shortened] : findByName(`${noun} title`, 'title', '标题');
}
