import { requireTable } from '../../semantic/schema-lookup.js';
import type { Schema, Table } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';

const frameworkTablePattern =
  /\b(migrations?|flyway|alembic|databasechangelog\w*|schema version|ar internal metadata|spatial ref sys|failed jobs|undo log)\b|^(sqlite|django|qrtz|celery|oauth\d?) /;
const backupTablePattern = /\b(bak|backup|tmp|temp|old|copy)( ?\d+)?$|^(bak|backup|tmp|temp) /;
const secretTablePattern =
  /\b(passwords?|credentials?|secrets?|(access|refresh|auth|api) (tokens?|keys?)|salary|salaries|payroll)\b|工资|薪资|密码/;

/** The tables named, where `*` stands for any text. With no names, all that look like the company's ordinary data. */
export function selectTablesToExpose(schema: Schema, names: readonly string[] | undefined): Table[] {
  if (!names) {
    const ordinary = schema.tables.filter(
      ({ path }) =>
        ![frameworkTablePattern, backupTablePattern, secretTablePattern].some((kind) =>
          kind.test(columnNameToWords(path[1])),
        ),
    );
    // Prefer tables, because a view may expose an excluded table.
    return ordinary.some(({ kind }) => kind === 'table') ? ordinary.filter(({ kind }) => kind === 'table') : ordinary;
  }
  const chosen = new Set(
    names.flatMap((name) => {
      const pattern = new RegExp(
        `^${name.replace(/[^\w*]/g, (sign) => (sign > '~' ? sign : `\\${sign}`)).replaceAll('*', '.*')}$`,
        'i',
      );
      const matching = name.includes('*') ? schema.tables.filter((table) => pattern.test(table.name)) : [];
      return matching.length > 0 ? matching : [requireTable(schema, name)];
    }),
  );
  return schema.tables.filter((table) => chosen.has(table));
}
