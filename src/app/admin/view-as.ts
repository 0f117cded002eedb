import type { Identity } from '../../access/people/person.js';
import type { Agent } from '../../agent/agent.js';
import {
  type ExplainServices,
  explainQuestion,
  type QuestionExplanation,
} from '../../conversation/handlers/explain-question.js';
import { qualifiedTableName } from '../../sql/names.js';

interface VisibleTableSummary {
  readonly name: string;
  readonly hasRowFilter: boolean;
  readonly masked: readonly string[];
  readonly hidden: readonly string[];
}

/** The tables that a person can see, according to the guard. No query is run. */
export function listVisibleTables(agent: Agent, identity: Identity, maxTables: number): VisibleTableSummary[] {
  const { schema, dialect, guard } = agent.getAccess(identity);
  const allColumnsByTable = new Map(agent.schema.tables.map(({ name, columns }) => [name, columns]));
  return schema.tables.slice(0, maxTables).map((table) => {
    const { name, columns } = table;
    const shown = new Set(columns.map((column) => column.name));
    const { limitedTables } = guard(`SELECT count(*) FROM ${qualifiedTableName(table, dialect)}`, 'defined');
    return {
      name,
      hasRowFilter: limitedTables.includes(name),
      masked: columns.flatMap((column) => (column.masked ? column.name : [])),
      hidden: allColumnsByTable.get(name)?.flatMap((column) => (shown.has(column.name) ? [] : column.name)) ?? [],
    };
  });
}

/**
 * Uses the full identity. An API caller is identified by email only, which would miss grants held through a department.
 */
export function explainQuestionAs(
  services: ExplainServices,
  identity: Identity,
  agent: string,
  text: string,
): Promise<QuestionExplanation> {
  const people = { ...services.people, identify: async () => ({ identity, uncertain: false }) };
  return explainQuestion({ ...services, people }, { via: 'api', agent, text });
}
