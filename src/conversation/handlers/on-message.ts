import type { PeopleService } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import type { InitialState } from '../../agent/state-change.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { parseApprovalReply, parseChatCommand } from '../../matcher/commands.js';
import { parseRememberRequest } from '../../matcher/preferences.js';
import { isSmallTalk } from '../../matcher/small-talk.js';
import { parseTypedButton } from '../../matcher/typed-button.js';
import { detectLanguage } from '../../text/language.js';
import type { Calendar } from '../../text/periods/period.js';
import type { AnswerQuestion, AnswerRequest } from '../answer-request.js';
import { onApprovalDecision } from '../approvals/on-decision.js';
import type { BotChannels } from '../bot-channel.js';
import type { ChatMessageEvent, SharedFile } from '../chat-event.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import {
  findLastAnsweredTurn,
  loadThreadContext,
  type ThreadContext,
  threadContextFromTurn,
} from '../memory/thread-context.js';
import { parseScheduleRequest } from '../schedules/manage-schedules.js';
import type { HandlerServices } from '../services.js';
import { requireOpenableFiles } from '../sources/document-access.js';
import { type CallEvent, maxQuestionLength } from '../turn.js';
import { endWithFailure, noReply, type TurnContext, type TurnResult } from '../turn-context.js';
import type { UploadAgents } from '../uploads.js';
import { runAnswerAction } from './answer-action.js';
import { bindingChatId, requireBoundAgents, requireOfferedAgents } from './chat-binding.js';
import { answerClarification, isOnlyPeriod, matchClarificationOption } from './clarification.js';
import { onCommand } from './on-command.js';
import { savePreference } from './on-preference.js';
import { onUpload } from './on-upload.js';
import { findReferencedFiles } from './referenced-files.js';

interface FileMessageServices {
  readonly getConfig: () => ConversationConfig;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly uploads: UploadAgents;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly answerQuestion: AnswerQuestion;
  readonly now: () => number;
  readonly log: Log;
}

/** Handles a chat message: files, a typed button, a schedule request, or any text that a caller could also send. */
export async function onMessage(
  services: HandlerServices,
  initialContext: TurnContext,
  event: ChatMessageEvent,
): Promise<TurnResult> {
  const { text, at } = event;
  const overheard = !event.addressed;
  if (overheard && initialContext.identity.outsider) return noReply;
  const threadContext = await loadThreadContext(services.store, initialContext.turn);
  const context = withMessageLanguage(initialContext, text, threadContext);
  const bystander = overheard && !threadContext.own;
  const ask: AnswerRequest = {
    start: { request: { question: text, asOf: at, directOnly: bystander } },
    threadContext,
    overheard,
  };

  let files: readonly SharedFile[] = [];
  try {
    const referenced = await findReferencedFiles(services, context, event, threadContext);
    // Words about a file that the bot was not asked to read must not be answered from the database.
    if (overheard && referenced.some((file) => bystander || !event.files.includes(file))) return noReply;
    files = await requireOpenableFiles(services, context, referenced, { fresh: true });
    if (referenced.length > 0 && files.length === 0 && !text.trim()) throw new Problem('document_not_a_table');
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (overheard) return noReply;
    if (!isSmallTalk(text))
      return endWithFailure(services.getConfig, context, error, text.trim() ? [{ kind: 'answer_without_file' }] : []);
  }
  try {
    if (text.length > maxQuestionLength) throw questionTooLongProblem();
    if (files.length > 0) return await onFiles(services, context, files, ask);
    const last = await findLastAnsweredTurn(services.store, threadContext);
    const button =
      last &&
      !threadContext.own?.state?.waitingFor &&
      parseTypedButton(text, (last.state.interpretation.plan ?? last.state.interpretation.parts) !== undefined);
    // With no mention, "that's wrong" may be said to a colleague.
    if (button && !last.state.waitingFor && !(overheard && button.kind === 'rate'))
      return await runAnswerAction(services, context, last, button);
    const start = bystander ? undefined : parseScheduleRequest(text, at, last);
    return await (start
      ? services.answerQuestion(context, { ...ask, start, action: 'schedule' })
      : onText(services, context, text, ask));
  } catch (error) {
    // Do not send a refusal to someone who was not talking to the bot.
    if (error instanceof Problem && (bystander || (overheard && isSmallTalk(text)))) return noReply;
    throw error;
  }
}

export async function onCall(
  services: HandlerServices,
  initialContext: TurnContext,
  event: CallEvent,
): Promise<TurnResult> {
  const { text, at: asOf, intent, resume } = event;
  const threadContext = resume
    ? await loadResumedThread(services.store, initialContext, resume)
    : await loadThreadContext(services.store, initialContext.turn);
  const start = { request: { question: text.slice(0, maxQuestionLength), asOf, ...(intent && { intent }) } };
  const given: InitialState['interpretation'] = event.sql
    ? { query: { kind: 'sql', sql: text, author: 'person' }, route: 'sql' }
    : event.query && { query: { kind: 'metric', query: event.query }, route: 'metric' };
  if (given)
    return services.answerQuestion(initialContext, {
      start: { ...start, interpretation: { ...given, provenance: [] } },
      threadContext,
    });
  const context = withMessageLanguage(initialContext, text, threadContext);
  const { own } = threadContext;
  const verdict = parseApprovalReply(text);
  if (text.length > maxQuestionLength) throw questionTooLongProblem();
  if (own?.state?.waitingFor?.kind !== 'approval' || !(verdict || resume))
    return onText(services, context, text, { start, threadContext });
  return onApprovalDecision(
    services,
    { ...context, language: own.state.request.language },
    own.id,
    verdict ?? (text.trim() ? 'changes' : undefined),
    text,
  );
}

/** A command, a reply to what the bot is waiting for, or a question. */
async function onText(
  services: HandlerServices,
  context: TurnContext,
  text: string,
  ask: AnswerRequest,
): Promise<TurnResult> {
  const { threadContext, overheard } = ask;
  const { own } = threadContext;
  const waiting = own?.state?.waitingFor;
  const verdict = parseApprovalReply(text);
  // "OK" from the asker does not approve a request that other people must decide.
  if (
    own?.state &&
    waiting?.kind === 'approval' &&
    verdict &&
    (waiting.decider === 'asker' || verdict === 'withdrawn')
  ) {
    return onApprovalDecision(services, { ...context, language: own.state.request.language }, own.id, verdict);
  }

  const command = parseChatCommand(text);
  if (command)
    return overheard && command !== 'start_over' ? noReply : onCommand(services, context, command, text, threadContext);
  const preference = overheard ? undefined : parseRememberRequest(text);
  if (preference) return savePreference(services, context, preference, threadContext);

  if (own && waiting?.kind === 'clarify') {
    const option = matchClarificationOption(text, waiting);
    // If the model asked, it can tell a reply from a new question. If the matcher asked, only an option or the missing
    // period counts as a reply.
    const isPeriodReply = waiting.missing && isOnlyPeriod(text, await getChatCalendar(services, context, ask));
    if (option || isPeriodReply || waiting.by === 'model')
      return answerClarification(services, context, own, option ?? text, ask);
  }
  return services.answerQuestion(context, ask);
}

async function getChatCalendar(
  services: FileMessageServices,
  context: TurnContext,
  { threadContext }: AnswerRequest,
): Promise<Calendar> {
  const [name] = await requireOfferedAgents(services, context, threadContext);
  const agent = await services.getAgent(name);
  return agent.getCalendar(services.now(), services.getConfig());
}

/** Sends the import summary first, then the answer to any question that came with the files. */
async function onFiles(
  services: FileMessageServices,
  context: TurnContext,
  files: readonly SharedFile[],
  ask: AnswerRequest,
): Promise<TurnResult> {
  const { turn, place } = context;
  const homeChat = bindingChatId(context, ask.threadContext);
  const upload = { id: turn.id, files, at: services.now(), inGroup: !place.direct };
  const [name] = await requireBoundAgents(services, context, homeChat);
  const read = await onUpload(services, context, upload, await services.getAgent(name), homeChat);
  if (!ask.start.request.question.trim()) return read;
  const answered = await services.answerQuestion(context, { ...ask, upload });
  const after = answered.outboxItems.map((item) =>
    item.kind === 'private_reply' ? { ...item, note: { ...item.note, main: false } } : { ...item, main: false },
  );
  return { ...read, ...answered, outboxItems: [...read.outboxItems, ...after], memory: answered.memory ?? read.memory };
}

/** Words that show no language of their own, such as "2025?", keep the thread's. */
function withMessageLanguage(context: TurnContext, text: string, { own }: ThreadContext): TurnContext {
  // An agent's name says nothing about the language of whoever binds it.
  const words = parseChatCommand(text) === 'bind' ? text.trim().replace(/\s.*/s, '') : text;
  return { ...context, language: detectLanguage(words, own?.state?.request.language ?? context.language) };
}

async function loadResumedThread(store: ConversationStore, { turn }: TurnContext, id: string): Promise<ThreadContext> {
  const earlier = await store.turns.get(id);
  const waits =
    earlier?.bot === turn.bot && earlier.event.senderId === turn.event.senderId && earlier.state?.waitingFor;
  if (!waits) throw new Problem('nothing_waiting');
  return threadContextFromTurn(earlier, turn.event.senderId);
}

function questionTooLongProblem(): Problem {
  return new Problem('question_over_limit', { max: maxQuestionLength });
}
