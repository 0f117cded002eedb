import { findClosestMatch } from '../../base/closest-match.js';
import { throwProblem } from '../../base/problem.js';
import type { Column, Schema, Table } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';
import { type ColumnMeaning, findColumnMeaning, isKeyColumn, plainColumnOf } from '../column-meaning.js';
import { findJoinPath, type JoinStep, toOneSteps } from '../join-path.js';
import type { Dimension, SemanticModel } from '../model.js';
import { findTableModel, tableKeyOf } from '../model-lookup.js';
import { findByName } from '../queries/query-fields.js';
import { hasTable, pluckNames, requireTable } from '../schema-lookup.js';

export interface ListSource {
  readonly model: SemanticModel;
  readonly schema: Schema;
}

/** A column or a dimension, as one table's rows have it. */
export interface ListField {
  /** For a plain column, one that has `column`. */
  readonly dimension: Dimension;
  readonly steps: readonly JoinStep[];
  /** Set unless it is an expression. */
  readonly column?: Column;
  readonly meaning: ColumnMeaning;
}

/** More than this many do not fit a card on a phone. */
const maxDefaultColumns = 6;

/** By its name, or by one of its words. */
export function requireListTable(name: string, { model, schema }: ListSource): Table {
  return requireTable(schema, findByName(name, model.tables)?.name ?? name);
}

/** A table's own column comes before a dimension of another table, unless it is only the key that leads there. */
export function findListField(name: string, table: Table, source: ListSource): ListField | undefined {
  const { model, schema } = source;
  const columnOf = (owner: Table, word: string): Column | undefined => {
    const named = findTableModel(model, owner.name)?.columns ?? [];
    const find = (wanted = ''): Column | undefined =>
      owner.columns.find((column) => column.name.toLowerCase() === wanted.toLowerCase());
    return find(word) ?? find(findByName(word, named)?.name);
  };
  const own = columnOf(table, name);
  const dimension = findByName(name, model.dimensions);
  const defined = dimension && dimensionField(dimension, table, source);
  if (defined && (!own || defined.steps.length === 0 || isKeyColumn(model, table, own.name))) return defined;
  if (own) return columnField(table, own, [], model);

  const ownerName = name.slice(0, Math.max(0, name.lastIndexOf('.')));
  if (!hasTable(schema, ownerName.toLowerCase())) return undefined;
  const owner = requireTable(schema, ownerName);
  const column = columnOf(owner, name.slice(ownerName.length + 1));
  const path = findJoinPath(model, table.name, owner.name);
  return column && path.kind === 'found' ? columnField(owner, column, path.steps, model) : undefined;
}

export function requireListField(name: string, table: Table, source: ListSource): ListField {
  const known = pluckNames([...table.columns, ...source.model.dimensions]).filter((each) => each !== name);
  return (
    findListField(name, table, source) ??
    throwProblem('list_field_unknown', { table: table.name, name, suggestion: findClosestMatch(name, known) })
  );
}

export function columnField(owner: Table, column: Column, steps: readonly JoinStep[], model: SemanticModel): ListField {
  const meaning = findColumnMeaning(model, owner, column.name);
  const { names = [columnNameToWords(column.name) || column.name], values = {}, format, unit, scale } = meaning;
  const dimension: Dimension = {
    name: `${owner.name}.${column.name}`,
    names,
    values,
    table: owner.name,
    sql: '',
    reads: [{ table: owner.name, column: column.name }],
    column: { name: column.name, names, format, unit, scale },
  };
  return { dimension, steps, column, meaning };
}

export function isToOne({ steps }: ListField): boolean {
  return toOneSteps({ kind: 'found', steps }) !== undefined;
}

/** The declared title, or else a column that is plainly a name. */
export function findTitleColumn(table: Table, model: SemanticModel): Column | undefined {
  const title = findTableModel(model, table.name)?.title;
  return table.columns.find(({ name, type }) =>
    title ? name === title : type === 'text' && isRowName(columnNameToWords(name), columnNameToWords(table.path[1])),
  );
}

export function findKeyColumns(table: Table, model: SemanticModel): Column[] {
  return tableKeyOf(model, table).flatMap((name) => table.columns.find((column) => column.name === name) ?? []);
}

/** The table's `details` that the person can see. Without any: its title or key, its time, and its first other columns. */
export function listDetails(table: Table, source: ListSource): ListField[] {
  const { model } = source;
  const entry = findTableModel(model, table.name);
  const declared = entry?.details?.flatMap((name) => findListField(name, table, source) ?? []).filter(isToOne) ?? [];
  if (declared.length > 0) return declared;
  const title = findTitleColumn(table, model);
  const others = table.columns.filter(
    ({ name, masked }) => !masked && !isKeyColumn(model, table, name) && !entry?.filterReads?.includes(name),
  );
  const time = others.filter(({ name }) => entry?.time?.table === table.name && name === entry.time.column);
  const described = others.filter(({ name }) => entry?.columns.some((column) => column.name === name && column.format));
  const columns = new Set([...(title ? [title] : findKeyColumns(table, model)), ...time, ...described, ...others]);
  return (columns.size > 0 ? [...columns] : table.columns)
    .slice(0, maxDefaultColumns)
    .map((column) => columnField(table, column, [], model));
}

function dimensionField(dimension: Dimension, table: Table, { model, schema }: ListSource): ListField | undefined {
  const path = findJoinPath(model, table.name, dimension.table, dimension.via);
  if (path.kind !== 'found') return undefined;
  const { names, values } = dimension;
  const ref = plainColumnOf(dimension);
  const owner = requireTable(schema, dimension.table);
  const column = ref?.table === owner.name ? owner.columns.find(({ name }) => name === ref.column) : undefined;
  if (!column) return { dimension, steps: path.steps, meaning: { names, values, role: 'dimension' } };
  const plain = columnField(owner, column, path.steps, model);
  return {
    ...plain,
    dimension: { ...dimension, column: plain.dimension.column },
    meaning: { ...plain.meaning, names, values },
  };
}

/** `name`, or `store_name` in a table of stores. */
function isRowName(column: string, table: string): boolean {
  const owner = /^(?:(?:full )?|(.+?) ?)(?:name|title|名称|姓名)$/.exec(column);
  return owner !== null && table.includes(owner[1]?.replace(/y$/, '') ?? '');
}
