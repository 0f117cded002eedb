import pluralize from 'pluralize';
import type { Column, Table } from '../../datasources/schema.js';
import { wordsOf } from '../../results/column-names.js';
import { chineseIn, codesIn } from './comment.js';

/** A table as its names and first rows describe it. */
export interface Subject {
  readonly table: Table;
  /** What one row is, in lower-case words: "invoice line". */
  readonly noun: string;
  /** The same from its comment, where that starts in Chinese. */
  readonly chinese?: string;
  readonly fields: readonly Field[];
}

export interface Field {
  readonly column: Column;
  /** Its name in lower-case words, less a prefix that all the table's columns have. */
  readonly words: string;
  readonly chinese?: string;
  /** What its comment says its stored values stand for. */
  readonly codes: ReadonlyMap<string, string>;
  /** Its values in the first rows, without blanks. */
  readonly values: readonly string[];
}

export type Samples = ReadonlyMap<Column, readonly string[]>;

const layerPrefix = /^(t|tb|tbl|dim|fct|fact|stg|ods|dwd|dws|ads|v|vw|biz|sys) /;

export function subjectsOf(tables: readonly Table[], samples: Samples): Subject[] {
  const shared = commonPrefix(tables.map(({ path }) => path[1]));
  // `sbcustomer` and `sbticker` share a prefix; `order`, `order_item` and `order_note` do not.
  const isPrefix =
    shared.endsWith('_') || tables.every(({ columns }) => columns.every(({ name }) => name.startsWith(shared)));
  return tables.map((table) => {
    const words = wordsOf(table.path[1].slice(isPrefix ? shared.length : 0)).replace(layerPrefix, '');
    const prefix = commonPrefix(table.columns.map(({ name }) => name));
    return {
      table,
      noun: pluralize.singular(words.replace(/(?<=.) (info|master|tbl|table)$|(?<=..)(信息)?表$/, '')),
      chinese: chineseIn(table.comment)?.replace(/(?<=..)(基本|基础)?(信息表?|[主维]?表)$/, ''),
      fields: table.columns.map((column) => ({
        column,
        words: wordsOf(column.name.slice(prefix.length)),
        chinese: chineseIn(column.comment),
        codes: codesIn(column),
        values: samples.get(column) ?? [],
      })),
    };
  });
}

/** Whether a pattern fits its name or its Chinese one, which is all that a name in pinyin initials has to go by. */
export function isCalled(named: Subject | Field, pattern: RegExp): boolean {
  const own = 'noun' in named ? named.noun : named.words;
  return pattern.test(own) || (named.chinese !== undefined && pattern.test(named.chinese));
}

export function isChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

/** "city" of "customer" is "customer city", and so is "customer city". */
export function qualified(noun: string, words: string): string {
  if (isChinese(noun) && isChinese(words)) {
    const overlap =
      [...noun].map((_, at) => noun.slice(at)).find((end) => end.length > 1 && words.startsWith(end)) ?? '';
    return words.includes(noun) ? words : noun + words.slice(overlap.length);
  }
  const [head, last] = [words.split(' ')[0], noun.split(' ').at(-1)];
  if (` ${words} `.includes(` ${noun} `)) return words;
  return head === last ? `${noun}${words.slice(head?.length)}` : `${noun} ${words}`;
}

export function distinctIn({ values }: Field): number {
  return new Set(values).size;
}

/** The column that names a row, or the two that name a person. */
export function labelOf({ noun, chinese, fields }: Subject): Field[] {
  const texts = fields.filter(({ column }) => column.type === 'text');
  const called = (...names: string[]): Field[] =>
    names
      .flatMap((name) => texts.find(({ words }) => words.replaceAll(' ', '') === name.replaceAll(' ', '')) ?? [])
      .slice(0, 1);
  const person = [
    ...called('first name', 'given name', 'fname'),
    ...called('last name', 'family name', 'surname', 'lname'),
  ];
  const named = called(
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
    ['', chinese].some((own) => ['名称', '姓名'].some((end) => field.chinese === own + end)),
  );
  return commented ? [commented] : called(`${noun} title`, 'title', '标题');
}

function commonPrefix(names: readonly string[]): string {
  let [prefix = ''] = names.length >= 3 ? names : [];
  for (const name of names)
    while (prefix && !(name.startsWith(prefix) && name.length > prefix.length)) prefix = prefix.slice(0, -1);
  const whole = prefix.includes('_') ? prefix.replace(/[^_]*$/, '') : prefix;
  return whole.length >= 2 && !isChinese(whole) ? whole : '';
}
