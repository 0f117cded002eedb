import type { Agent } from '../../../../src/agent/agent.js';
import { toFormIssues } from '../../../../src/app/admin/form-error.js';
import { storedValuesSql } from '../../../../src/app/admin/preview/preview-queries.js';
import { createPreviewReader } from '../../../../src/app/admin/preview/preview-reader.js';
import { writeIdentifier } from '../../../../src/semantic/compiler/sql/syntax/identifiers.js';
import { typedLiteral } from '../../../../src/sql/dialect.js';
import { findColumn, findTable } from '../../../../src/sql/names.js';
import type { Column, Table } from '../../../../src/sql/schema.js';
import { formErrorText } from '../form-fields.js';
import { type Html, html } from '../html.js';
import type { EntryFormContext } from './entry-form.js';

export interface ColumnChoice {
  readonly table: Table;
  readonly column: Column;
  /** As it is written in SQL, and outside SQL. */
  readonly sql: string;
  readonly name: string;
}

interface StoredValueList {
  readonly values: readonly (readonly [value: string | null, rows: string])[];
  /** Why there are none. */
  readonly reason?: string;
}

const maxReachedTables = 30;

export function tableNames({ schema }: Agent): string[] {
  return schema.tables.map(({ name }) => name);
}

/** A table's columns and, with `joined`, those of the tables that many-to-one joins lead to. */
export function listColumnChoices(
  { schema, model, datasource: { dialect } }: Agent,
  tableName: string | undefined,
  reach: 'own' | 'joined',
): ColumnChoice[] {
  const own = findTable(schema, tableName ?? '');
  const reached = new Set(own ? [own.name] : []);
  for (const from of reach === 'joined' ? reached : [])
    for (const join of model.joins) if (join.from === from && !join.fansOut) reached.add(join.to);
  return [...reached]
    .slice(0, maxReachedTables)
    .flatMap((name) => findTable(schema, name) ?? [])
    .flatMap((table) =>
      table.columns.map((column) => {
        const owner = table === own ? [] : table.name === table.path[1] ? [table.name] : table.path;
        const parts = [...owner, column.name];
        return {
          table,
          column,
          name: parts.join('.'),
          sql: parts.map((part) => writeIdentifier(part, dialect)).join('.'),
        };
      }),
    );
}

/** Inserts a column at the cursor of the field `target`. If that is empty, `whole` gives all of its text. */
export function columnPicker(
  { formWords }: EntryFormContext,
  target: string,
  columns: readonly ColumnChoice[],
  whole: (choice: ColumnChoice) => string = ({ sql }) => sql,
): Html {
  const options = columns.map(
    (choice) => html`<option value="${choice.sql}" data-whole="${whole(choice)}">${columnLabel(choice)}</option>`,
  );
  return html`<div class="picker"><select id="${target}-column" data-insert="${target}" aria-label="${formWords.insertColumn}">
    <option value="">${formWords.insertColumn}</option>${options}</select></div>`;
}

/** Picks a column and then one of its stored values or of `placeholders`, and adds that condition to `target`. */
export async function conditionPicker(
  context: EntryFormContext,
  agent: Agent,
  target: string,
  columns: readonly ColumnChoice[],
  placeholders: readonly string[] = [],
): Promise<Html> {
  const { formWords, values } = context;
  const chosen = columns.find(({ sql }) => sql === values.pickedColumn);
  const { values: stored, reason } = await readStoredValues(context, agent, chosen);
  const literal = (value: string): string =>
    chosen?.column.type === 'number' && /^-?[\d.]+$/.test(value)
      ? value
      : typedLiteral(value, chosen?.column.type, agent.datasource.dialect);
  const options = [
    ...(chosen ? placeholders : []).map((each) => html`<option value="${each}">${each}</option>`),
    ...stored.map(
      ([value, rows]) =>
        html`<option value="${value === null ? 'NULL' : literal(value)}">${value ?? 'NULL'} (${rows})</option>`,
    ),
  ];
  return html`<div class="picker">
    <select name="pickedColumn" aria-label="${formWords.pickColumn}"><option value="">${formWords.pickColumn}</option>
      ${columns.map((choice) => html`<option value="${choice.sql}">${columnLabel(choice)}</option>`)}</select>
    <select id="picked-value" data-condition="${target}" data-column="${chosen?.sql}" aria-label="${formWords.pickValue}">
      <option value="">${formWords.pickValue}</option>${options}${reason && html`<option disabled>${reason}</option>`}</select>
  </div>`;
}

/** A column's most frequent values among the rows that the admin may read. */
export async function readStoredValues(
  context: EntryFormContext,
  agent: Agent,
  choice: ColumnChoice | undefined,
): Promise<StoredValueList> {
  if (!choice || !context.readsValues) return { values: [] };
  const reader = createPreviewReader(context.services.store, context.role, agent);
  const visible = findTable(reader.schema, choice.table.name);
  if (visible && findColumn(visible, choice.column.name)?.masked)
    return { values: [], reason: context.formWords.maskedColumn };
  try {
    const { rows } = await reader.read(
      storedValuesSql(agent, { table: choice.table.name, column: choice.column.name }),
    );
    return { values: rows.map(([value = null, count]) => [value, count ?? '']) };
  } catch (error) {
    return { values: [], reason: toFormIssues(error).map((issue) => formErrorText(context, issue))[0] };
  }
}

function columnLabel({ name, column }: ColumnChoice): string {
  return [name, column.nativeType, column.comment?.slice(0, 30)].filter(Boolean).join(' · ');
}
