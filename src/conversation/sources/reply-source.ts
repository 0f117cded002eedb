import type { Agent } from '../../agent/agent.js';
import type { GraphRun } from '../../agent/run-graph.js';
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
  return { files: agent.files ?? [], agents: agent.files ? [] : [agent.name], unreadFiles };
}
