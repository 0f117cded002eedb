import type { Calendar } from '../../time/period.js';
import type { Source, SpellColumn } from '../expression.js';
import { decline, tableNamed } from '../lookup.js';
import type { SemanticModel } from '../model.js';
import { routeBetween, type Step, toOneSteps } from '../route.js';
import { nameGiver, writeName, writeTable } from './names.js';
import type { Select } from './select.js';

export interface CompileContext extends Source {
  readonly model: SemanticModel;
  readonly calendar: Calendar;
  /** The zone of the datasource's zoneless timestamps. */
  readonly dataTimezone: string;
}

export interface Writing extends CompileContext {
  /** Collects the tables that the statement reads. */
  readonly tables: Set<string>;
}

/** The rows of one table, joined to whatever their columns are asked from. */
export interface Scope {
  /** Spells the columns of the table at the end of `steps`, and of the tables that it points at. */
  at(steps: readonly Step[]): SpellColumn;
  /** Left-joins a query on its first columns, and returns how the first is spelled. */
  attach(query: string, on: readonly (readonly [outer: string, column: string])[]): string;
}

/** A SELECT from `table` with just the joins that `write` turns out to need. With none, columns stand bare. */
export function selectFrom(table: string, writing: Writing, write: (scope: Scope) => Omit<Select, 'from'>): Select {
  const qualified = writeIn(table, writing, write, true);
  return qualified.from.length > 1 ? qualified : writeIn(table, writing, write, false);
}

function writeIn(
  root: string,
  writing: Writing,
  write: (scope: Scope) => Omit<Select, 'from'>,
  qualify: boolean,
): Select {
  const { schema, dialect, model } = writing;
  const name = (text: string): string => writeName(text, dialect);
  const giveAlias = nameGiver();
  const open = (tableName: string): { alias: string; text: string } => {
    const table = tableNamed(schema, tableName);
    writing.tables.add(tableName);
    const written = writeTable(table, writing);
    const alias = name(giveAlias(table.path[1]));
    return { alias, text: alias === written ? written : `${written} AS ${alias}` };
  };
  const first = open(root);
  const from = [first.text];
  const aliases = new Map<string, string>();

  const follow = (outer: string, step: Step): string => {
    const key = JSON.stringify([outer, step.columns, step.to, step.references]);
    const known = aliases.get(key);
    if (known) return known;
    const { alias, text } = open(step.to);
    const on = step.references.map(
      (column, index) => `${alias}.${name(column)} = ${outer}.${name(step.columns[index] ?? '')}`,
    );
    from.push(`LEFT JOIN ${text} ON ${on.join(' AND ')}`);
    aliases.set(key, alias);
    return alias;
  };
  const select = write({
    at: (steps) => (ref) => {
      const home = steps.at(-1)?.to ?? root;
      const onward = toOneSteps(routeBetween(model, home, ref.table));
      if (!onward) decline(`No one many-to-one path leads from ${home} to ${ref.table}.`);
      const alias = [...steps, ...onward].reduce(follow, first.alias);
      return qualify ? `${alias}.${name(ref.column)}` : name(ref.column);
    },
    attach(query, on) {
      const alias = giveAlias('excluded_rows');
      const pairs = on.map(([outer, column]) => `${alias}.${name(column)} = ${outer}`);
      from.push(`LEFT JOIN ${query} AS ${alias} ON ${pairs.join(' AND ')}`);
      return `${alias}.${name(on[0]?.[1] ?? '')}`;
    },
  });
  return { ...select, from };
}
