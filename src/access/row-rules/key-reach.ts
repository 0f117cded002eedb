import { addToGroup } from '../../base/group-by.js';
import type { Table } from '../../sql/schema.js';
import type { TableLinks } from './table-links.js';

/** The tables that a grant's row rules limit, each with the tables whose rules do that. */
export interface KeyReach {
  /** The tables with a rule, and those that point at them, at any depth. */
  readonly down: ReadonlyMap<Table, readonly Table[]>;
  /** The other tables that those point at, at any depth. */
  readonly up: ReadonlyMap<Table, readonly Table[]>;
  /** Tables that a lost key used to limit. Their other keys alone could show more rows, so they are in neither map. */
  readonly cutOff: ReadonlySet<Table>;
}

export function findKeyReach(ruleTables: readonly Table[], links: TableLinks): KeyReach {
  const cutOff = links.belowLostKeys(ruleTables);
  const limitedDownward = links.withChildren(ruleTables);
  const down = new Map<Table, Table[]>();
  const up = new Map<Table, Table[]>();
  for (const ruleTable of ruleTables.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const below = [...links.withChildren([ruleTable])].filter((table) => !cutOff.has(table));
    for (const table of below) addToGroup(down, table, ruleTable);
    for (const table of links.withParents(below)) if (!limitedDownward.has(table)) addToGroup(up, table, ruleTable);
  }
  return { down, up, cutOff };
}
