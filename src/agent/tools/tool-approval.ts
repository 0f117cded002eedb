import { phraseKey } from '../../text/atoms.js';
import type { ApprovalReason } from '../approval-rules.js';
import type { LookRound } from '../looks/look.js';
import { callDigest } from '../looks/run-looks.js';
import type { ApprovalRequest } from '../outcome.js';
import { questionWords } from '../prompt/prompt-material.js';
import { type PromptSource, provenanceOf } from '../provenance/provenance.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { findOfferedTool, type OfferedTool } from './offered-tools.js';
import { formatArguments, hasTooLongArguments, type ToolLook } from './tool-look.js';

/** The request for the round's tool calls that need approval and have none yet. */
export async function requestToolApproval(
  { looks }: LookRound,
  state: AgentState,
  context: StepContext,
): Promise<ApprovalRequest | undefined> {
  const waiting: { look: ToolLook; reasons: ApprovalReason[] }[] = [];
  for (const look of looks) {
    if (look.kind !== 'tool' || state.approval.toolCalls?.[callDigest(look)] || hasTooLongArguments(look)) continue;
    const tool = await findOfferedTool(look.name, context);
    const reasons = tool ? findReasons(look, tool, state, context) : [];
    if (reasons.length > 0) waiting.push({ look, reasons });
  }
  if (waiting.length === 0) return undefined;
  const reasons = [...new Set(waiting.flatMap((each) => each.reasons))];
  const hasApprovers = context.agent.config.approval.approvers.length > 0;
  return {
    kind: 'approval',
    question: state.request.question,
    reasons,
    steps: waiting.map(({ look }) => ({ runsIn: look.name, code: formatArguments(look), queryRuns: [] })),
    scope: { tables: [], sensitive: [], bounds: [] },
    toolCalls: waiting.map(({ look }) => callDigest(look)),
    decider: hasApprovers && reasons.some((reason) => reason !== 'asked') ? 'approvers' : 'asker',
    revisable: false,
  };
}

function findReasons(look: ToolLook, tool: OfferedTool, state: AgentState, { agent }: StepContext): ApprovalReason[] {
  const reasons: (ApprovalReason | false)[] = [
    !tool.readOnly && 'tool_writes',
    hasSeenRows(state) && !isFromQuestion(look, tool, questionWords(state)) && 'tool_gets_rows',
    agent.config.approval.when.includes('always') && 'always',
    state.approval.requiredReasons.includes('asked') && 'asked',
  ];
  return reasons.filter((reason) => reason !== false);
}

/** Whether the model has been shown what a query gave. The value lists of a table's profile do not count. */
function hasSeenRows({ interpretation, generation: { lookRounds = [] } }: AgentState): boolean {
  const isResult = (source: PromptSource): boolean =>
    source.kind === 'agent'
      ? source.source !== undefined && isResult(source.source)
      : (source.kind === 'rows' && source.table === undefined) || source.kind === 'view' || source.kind === 'unknown';
  const looked = lookRounds.slice(0, -1).some(({ looks }) => looks.some(({ kind }) => kind === 'values'));
  return looked || provenanceOf(interpretation).some(isResult);
}

/** Whether each argument is one that the tool declares, and its value is words of the question. */
function isFromQuestion({ arguments: given = {} }: ToolLook, { tool }: OfferedTool, question: string): boolean {
  const words = ` ${phraseKey(question)} `;
  const isSaid = (value: unknown): boolean =>
    (typeof value === 'string' || typeof value === 'number') && words.includes(` ${phraseKey(String(value))} `);
  return Object.entries(given).every(
    ([name, value]) => Object.hasOwn(tool.inputSchema.properties ?? {}, name) && isSaid(value),
  );
}
