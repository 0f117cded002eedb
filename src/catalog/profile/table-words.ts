import pluralize from 'pluralize';
import type { Column, Table } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';

export interface TableWords {
  readonly table: Table;
  /** What one row is, in lower-case words: "invoice line". */
  readonly noun: string;
  readonly fields: readonly ColumnWords[];
}

export interface ColumnWords {
  readonly column: Column;
  /** Its name in lower-case words, less a prefix that all the table's columns have. */
  readonly words: string;
}

const layerPrefix = /^(t|tb|tbl|dim|fct|fact|stg|ods|dwd|dws|ads|v|vw|biz|sys) /;

export function toTableWords(tables: readonly Table[]): TableWords[] {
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
      fields: table.columns.map((column) => ({ column, words: columnNameToWords(column.name.slice(prefix.length)) })),
    };
  });
}

function commonPrefix(names: readonly string[]): string {
  let [prefix = ''] = names.length >= 3 ? names : [];
  for (const name of names)
    while (prefix && !(name.startsWith(prefix) && name.length > prefix.length)) prefix = prefix.slice(0, -1);
  const whole = prefix.includes('_') ? prefix.replace(/[^_]*$/, '') : prefix;
  return whole.length >= 2 && !/\p{Script=Han}/u.test(whole) ? whole : '';
}
