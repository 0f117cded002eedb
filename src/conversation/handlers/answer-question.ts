import type { GraphRun } from '../../agent/run-graph.js';
import type { ModelUsage } from '../../agent/state.js';
import { createAgentState } from '../../agent/state-change.js';
import { moderate } from '../../llm/moderate.js';
import type { AnswerRequest } from '../answer-request.js';
import { openApproval } from '../approvals/approval-lifecycle.js';
import { routeOutcome } from '../delivery/route-outcome.js';
import { noticeHabit } from '../feedback/habits.js';
import { personPreferences } from '../feedback/preferences.js';
import { linkFullAnswers } from '../full-answers/link-full-answers.js';
import { runAuditFields, toHistoryEntry, toStoredState } from '../memory/record-run.js';
import { appendToHistory, visibleHistory } from '../memory/thread-context.js';
import { createSchedule } from '../schedules/manage-schedules.js';
import { applyReadings } from '../sources/apply-readings.js';
import { mayChatOpenDocuments } from '../sources/document-access.js';
import { openSource, type SourceServices } from '../sources/open-source.js';
import { createAuditRecord, endWithMessage, noReply, type TurnContext, type TurnResult } from '../turn-context.js';
import { bindingChatId, requireBoundAgents } from './chat-binding.js';
import { endWithRefusal, listNewWords } from './moderation.js';
import { endWithExpiredFile, findThreadUpload, hasExpired } from './on-upload.js';
import { enforceRateLimit } from './rate-limit.js';
import { findUnreadFiles } from './referenced-files.js';
import { type AgentRunServices, runAgentForTurn } from './run-agent.js';

type AnswerServices = AgentRunServices & SourceServices;

/** Runs the graph as this person, and decides what is sent where and what is remembered. */
export async function answerQuestion(
  services: AnswerServices,
  context: TurnContext,
  ask: AnswerRequest,
): Promise<TurnResult> {
  const { turn, identity, language } = context;
  const homeChat = ask.homeChat ?? bindingChatId(context, ask.threadContext);
  const bound = await requireBoundAgents(services, context, homeChat);
  await enforceRateLimit(services, context);
  const screening = await moderate(services, listNewWords(context, ask), context.signal);
  if (!screening.allowed) return endWithRefusal(services.getConfig, context, ask, screening.usage);
  const upload = ask.upload ?? findThreadUpload(ask.threadContext);
  if (upload && !ask.upload && !ask.overheard && hasExpired(services, upload))
    return endWithExpiredFile(services.getConfig, context, homeChat);
  const source = await openSource(services, context, { ...ask, upload }, bound);
  if ('choices' in source) return askWhichAgent(context, { ...ask, homeChat }, source.choices, screening.usage);
  const { agent, readings } = await applyReadings(source.agent, ask);

  // A document's readers and a group's members change, so each answer is checked.
  const routedUpload = upload && {
    ...upload,
    inGroup: upload.inGroup && (await mayChatOpenDocuments(services, context, upload)),
  };

  const { fingerprint, grants } = agent.getAccess(identity);
  const history = visibleHistory(ask.threadContext, agent.key, fingerprint);
  const preferences = await personPreferences(services.store, agent.key, turn.event.senderId).all();
  const start = { ...ask.start, request: { ...ask.start.request, agent: agent.key } };
  const run = await runAgentForTurn(
    services,
    context,
    agent,
    turn.state ?? { ...createAgentState(start, language, { history, preferences }), usage: screening.usage },
    { ...ask, upload: routedUpload },
  );
  const { state, trace } = run;
  const { outcome } = state;
  const { intent } = state.request;
  const audit = createAuditRecord(context, {
    action: ask.action ?? 'ask',
    about: ask.about,
    agent: agent.name,
    onFile: agent.files && true,
    grants,
    ...runAuditFields(run),
  });
  if (ask.overheard && !context.progress.card() && isNotAQuestion(state))
    return state.usage.modelCalls > 0 ? { ...noReply, audit: { ...audit, question: undefined } } : noReply;
  if (ask.isNews && !(await ask.isNews(outcome))) return { ...noReply, audit };

  // The chart is drawn on other threads, while the chat's members are looked up and the turn is stored.
  if (outcome.kind === 'answer') services.channels.get(turn.bot)?.prepare?.(outcome, language);
  const approval = outcome.kind === 'approval' ? await openApproval(services, context, agent, outcome) : [];
  const schedule =
    ask.schedule ??
    (await createSchedule(services, context, state, outcome, { agent: agent.name, homeChat, readings }));
  const { outboxItems, open, privately } = await routeOutcome(services, context, agent, state, {
    ...ask,
    upload: routedUpload,
    schedule,
    remember: await noticeHabit(services.store, context, agent, state, ask),
    unreadFiles: await findUnreadFiles(services.store, context),
  });
  const historyEntry = toHistoryEntry(context, state, { fingerprint, open });
  const before = ask.inPlace ? { ...history, recent: history.recent.slice(0, -1) } : history;
  // A question that waits for a period or a file's reading is not added to the history. It is asked again, and can then
  // still follow up on the previous answer.
  const isAskedAgain = outcome.kind === 'clarify' && (outcome.missing ?? outcome.options[0]?.readings);
  return {
    ...linkFullAnswers(services.getConfig(), context, { agent, state, homeChat, upload }, [
      ...outboxItems,
      ...approval,
    ]),
    state: toStoredState(state),
    memory: historyEntry && {
      ...(isAskedAgain ? before : appendToHistory(before, historyEntry)),
      agent: agent.key,
      homeChat,
      upload,
      readings,
    },
    artifacts: {
      result: outcome.kind === 'answer' ? state.result.fetched : undefined,
      analysis: outcome.kind === 'analysis' ? outcome : undefined,
      first: outcome.kind === 'approval' && intent.kind === 'double_check' ? intent.first : undefined,
      trace: trace.calls.length > 0 ? trace : undefined,
    },
    audit: { ...audit, privately, homeChat: homeChat === context.place.chatId ? undefined : homeChat },
  };
}

function askWhichAgent(
  context: TurnContext,
  { start: { request }, overheard, homeChat }: AnswerRequest & { homeChat: string },
  agents: readonly string[],
  usage: ModelUsage,
): TurnResult {
  if (overheard) return noReply;
  return endWithMessage(
    context,
    { kind: 'notice', topic: 'pick_source' },
    { action: 'ask', question: request.question, usage },
    agents.map((agent) => ({ kind: 'ask_agent', agent, homeChat, request })),
  );
}

function isNotAQuestion({ outcome, request: { directOnly }, interpretation: { query } }: GraphRun['state']): boolean {
  return (
    ['chat', 'small_talk', 'needs_model'].includes(outcome.kind) || (directOnly && !query && outcome.kind === 'failure')
  );
}
