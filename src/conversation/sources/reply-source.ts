import type { Agent } from '../../agent/agent.js';
import type { GraphRun } from '../../agent/run-graph.js';
import { outcomeAnalysis } from '../memory/record-run.js';
import type { ReplySource } from '../reply.js';
import type { TurnContext } from '../turn-context.js';

/** Undefined for a caller, who has named the agent, and for a person who may not use the agent. */
export function describeReplySource(
  { turn, identity }: TurnContext,
  agent: Agent,
  { outcome }: GraphRun['state'],
  unreadFiles: readonly string[],
): ReplySource | undefined {
  if (turn.event.kind === 'call' || outcome.kind === 'small_talk') return undefined;
  if (agent.getAccess(identity).grants.length === 0) return undefined;
  const statements = outcomeAnalysis(outcome)?.statements ?? [];
  const others = [...new Set(statements.flatMap((statement) => statement.agent ?? []))];
  if (others.length > 0 && statements.every((statement) => statement.agent))
    return { files: [], agents: others, unreadFiles };
  return { files: agent.files ?? [], agents: agent.files ? others : [agent.name, ...others], unreadFiles };
}
