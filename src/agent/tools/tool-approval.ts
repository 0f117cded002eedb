import { type ApprovalReason, chooseDecider } from '../approval-rules.js';
import type { LookRound } from '../looks/look.js';
import { callDigest, runLookRound } from '../looks/run-looks.js';
import type { ApprovalRequest } from '../outcome.js';
import { createPhraseTest } from '../phrase-test.js';
import { type PromptSource, provenanceOf } from '../provenance/provenance.js';
import { questionWords } from '../request-texts.js';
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
    const reasons = tool ? await findReasons(look, tool, state, context) : [];
    if (reasons.length > 0) waiting.push({ look, reasons });
  }
  if (waiting.length === 0) return undefined;
  const reasons = [...new Set(waiting.flatMap((each) => each.reasons))];
  return {
    kind: 'approval',
    question: state.request.question,
    reasons,
    steps: waiting.map(({ look }) => ({ runsIn: look.name, code: formatArguments(look), queryRuns: [] })),
    scope: { tables: [], sensitive: [], bounds: [] },
    toolCalls: waiting.map(({ look }) => callDigest(look)),
    decider: chooseDecider(context.agent.config.approval, reasons),
    revisable: false,
  };
}

async function findReasons(
  look: ToolLook,
  tool: OfferedTool,
  state: AgentState,
  context: StepContext,
): Promise<ApprovalReason[]> {
  const reasons: (ApprovalReason | false)[] = [
    !tool.readOnly && 'tool_writes',
    hasSeenRows(state) && !isMadeOfWords(look, tool, await listSendableTexts(tool, state, context)) && 'tool_gets_rows',
    context.agent.config.approval.when.includes('always') && 'always',
    state.approval.requiredReasons.includes('asked') && 'asked',
  ];
  return reasons.filter((reason) => reason !== false);
}

/** Whether the model has been shown stored values. Those of a profile count: one of them could ask to be sent. */
function hasSeenRows({ interpretation }: AgentState): boolean {
  const isData = (source: PromptSource): boolean =>
    source.kind === 'agent'
      ? source.source !== undefined && isData(source.source)
      : source.kind === 'rows' || source.kind === 'view' || source.kind === 'unknown';
  return provenanceOf(interpretation).some(isData);
}

/** What the asker wrote, and what this server has said itself, also in describing the tool. */
async function listSendableTexts(
  { server, tool }: OfferedTool,
  state: AgentState,
  context: StepContext,
): Promise<string[]> {
  const earlier = state.generation.lookRounds?.slice(0, -1) ?? [];
  const results = await Promise.all(earlier.map((round) => runLookRound(round, state, context)));
  const own = results.flat().filter(({ provenance: [source] }) => source?.kind === 'tool' && source.server === server);
  return [questionWords(state), JSON.stringify([tool.description, tool.inputSchema]), ...own.map(({ text }) => text)];
}

/** Whether each argument is one that the tool declares, and its value is words of one of the texts. */
function isMadeOfWords({ arguments: given = {} }: ToolLook, { tool }: OfferedTool, texts: readonly string[]): boolean {
  const tests = texts.map(createPhraseTest);
  const isSaid = (value: unknown): boolean =>
    (typeof value === 'string' || typeof value === 'number') && tests.some((hasPhrase) => hasPhrase(String(value)));
  return Object.entries(given).every(
    ([name, value]) => Object.hasOwn(tool.inputSchema.properties ?? {}, name) && isSaid(value),
  );
}
