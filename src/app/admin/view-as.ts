import type { Identity } from '../../access/people/person.js';
import type { Agent } from '../../agent/agent.js';
import { type ApprovalReason, findApprovalReasons } from '../../agent/approval-rules.js';
import { requireApproval } from '../../agent/steps/require-approval.js';
import {
  type ExplainServices,
  previewQuestion,
  type QuestionExplanation,
} from '../../conversation/handlers/explain-question.js';

interface VisibleTableSummary {
  readonly name: string;
  /** The SQL that the guard adds for this person, with their own values in it. */
  readonly rowCondition?: string;
  readonly masked: readonly string[];
  readonly hidden: readonly string[];
}

interface QuestionPreview extends QuestionExplanation {
  /** Why it would wait for approval. For a question that goes to the model, only what holds for any query. */
  readonly approvalReasons: readonly ApprovalReason[];
}

/** The tables that a person can see, according to the guard. No query is run. */
export function listVisibleTables(agent: Agent, identity: Identity, maxTables: number): VisibleTableSummary[] {
  const { schema, rowCondition } = agent.getAccess(identity);
  const fullTables = new Map(agent.schema.tables.map((table) => [table.name, table]));
  return schema.tables.slice(0, maxTables).map((table) => {
    const { name, columns } = table;
    const full = fullTables.get(name) ?? table;
    const shown = new Set(columns.map((column) => column.name));
    return {
      name,
      rowCondition: rowCondition(full),
      masked: columns.flatMap((column) => (column.masked ? column.name : [])),
      hidden: full.columns.flatMap((column) => (shown.has(column.name) ? [] : column.name)),
    };
  });
}

/**
 * Uses the full identity. An API caller is identified by email only, which would miss grants held through a department.
 */
export async function explainQuestionAs(
  services: ExplainServices,
  identity: Identity,
  agent: string,
  text: string,
): Promise<QuestionPreview> {
  const people = { ...services.people, identify: async () => ({ identity, uncertain: false }) };
  const { explanation, state, context } = await previewQuestion({ ...services, people }, { via: 'api', agent, text });
  const { query, plan, parts } = state.interpretation;
  if (query ?? plan ?? parts) {
    const { outcome } = await requireApproval(state, context);
    return { ...explanation, approvalReasons: outcome?.kind === 'approval' ? outcome.reasons : [] };
  }
  const forAnyQuery = findApprovalReasons(context.agent.config.approval, { statements: [], analysis: false });
  return { ...explanation, approvalReasons: explanation.route === 'model' ? forAnyQuery : [] };
}
