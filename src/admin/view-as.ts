import type { Identity } from '../access/person.js';
import type { Desk } from '../conversation/desk.js';
import { type Foresight, foresee } from '../conversation/foresee.js';
import { fullName } from '../guard/names.js';
import type { Agent } from '../workspace/agent.js';

interface TableView {
  readonly name: string;
  readonly someRows: boolean;
  readonly masked: readonly string[];
  readonly hidden: readonly string[];
}

/** The tables that a person sees, as the guard itself finds them. Nothing is run. */
export function tablesFor(agent: Agent, identity: Identity, most: number): TableView[] {
  const { schema, dialect, guard } = agent.accessOf(identity);
  const whole = new Map(agent.schema.tables.map(({ name, columns }) => [name, columns]));
  return schema.tables.slice(0, most).map((table) => {
    const { name, columns } = table;
    const shown = new Set(columns.map((column) => column.name));
    const { limitedTables } = guard(`SELECT count(*) FROM ${fullName(table, dialect)}`, 'defined');
    return {
      name,
      someRows: limitedTables.includes(name),
      masked: columns.flatMap((column) => (column.masked ? column.name : [])),
      hidden: whole.get(name)?.flatMap((column) => (shown.has(column.name) ? [] : column.name)) ?? [],
    };
  });
}

/** A caller is known by address alone, which would leave out what this person holds through a department. */
export function foreseeAs(desk: Desk, identity: Identity, agent: string, text: string): Promise<Foresight> {
  const people = { ...desk.people, identify: async () => ({ identity, uncertain: false }) };
  return foresee({ ...desk, people }, { via: 'api', agent, text });
}
