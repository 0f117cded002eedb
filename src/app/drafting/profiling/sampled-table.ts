import pluralize from 'pluralize';
import type { Column, Table } from '../../../sql/schema.js';
import { columnNameToWords } from '../../../text/column-name-hints.js';
import { extractChineseName, parseCodeLabels } from './column-comment.js';

/** A table as its names and first rows describe it. */
export interface SampledTable {
  readonly table: Table;
  /** What one row is, in lower-case words: "invoice line". */
  readonly noun: string;
  /** The Chinese noun, if the table's comment starts with one. */
  readonly chineseName?: string;
  readonly fields: readonly SampledField[];
}

export interface SampledField {
  readonly column: Column;
  /** Its name in lower-case words, less a prefix that all the table's columns have. */
  readonly words: string;
  readonly chineseName?: string;
  /** What its comment says its stored values stand for. */
  readonly codeLabels: ReadonlyMap<string, string>;
  /** Its values in the first rows, without blanks. */
  readonly values: readonly string[];
}

export type ColumnSamples = ReadonlyMap<Column, readonly string[]>;

const layerPrefix = /^(t|tb|tbl|dim|fct|fact|stg|ods|dwd|dws|ads|v|vw|biz|sys) /;

export function buildSampledTables(tables: readonly Table[], samples: ColumnSamples): SampledTable[] {
  const shared = commonPrefix(tables.map(({ path }) => path[1]));
  // `sbcustomer` and `sbticker` share a prefix; `order`, `order_item` and `order_note` do not.
  const isPrefix =
    shared.endsWith('_') || tables.every(({ columns }) => columns.every(({ name }) => name.startsWith(shared)));
  return tables.map((table) => {
    const words = columnNameToWords(table.path[1].slice(isPrefix ? shared.length : 0)).replace(layerPrefix, '');
    const prefix = commonPrefix(table.columns.map(({ name }) => name));
    return {
      table,
      noun: pluralize.singular(words.replace(/(?<=.) (info|master|tbl|table)$|(?<=..)(信息)?表$/, '')),
      chineseName: extractChineseName(table.comment)?.replace(/(?<=..)(基本|基础)?(信息表?|[主维]?表)$/, ''),
      fields: table.columns.map((column) => ({
        column,
        words: columnNameToWords(column.name.slice(prefix.length)),
        chineseName: extractChineseName(column.comment),
        codeLabels: parseCodeLabels(column),
        values: samples.get(column) ?? [],
      })),
    };
  });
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
  return commented ? [commented] : findByName(`${noun} title`, 'title', '标题');
}

function commonPrefix(names: readonly string[]): string {
  let [prefix = ''] = names.length >= 3 ? names : [];
  for (const name of names)
    while (prefix && !(name.startsWith(prefix) && name.length > prefix.length)) prefix = prefix.slice(0, -1);
  const whole = prefix.includes('_') ? prefix.replace(/[^_]*$/, '') : prefix;
  return whole.length >= 2 && !hasChineseCharacters(whole) ? whole : '';
}
