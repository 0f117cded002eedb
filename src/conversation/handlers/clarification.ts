import type { ClarificationRequest } from '../../agent/outcome.js';
import { provenanceOf } from '../../agent/provenance/provenance.js';
import type { AgentState } from '../../agent/state.js';
import type { InitialState } from '../../agent/state-change.js';
import { habitFromPick } from '../../matcher/habits.js';
import { normalizeMessage } from '../../text/language.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import type { AnswerQuestion, AnswerRequest } from '../answer-request.js';
import type { ConversationStore } from '../conversation-store.js';
import type { OutboxItem } from '../delivery/outbox-item.js';
import type { Turn } from '../turn.js';
import { createReply, type TurnContext, type TurnResult } from '../turn-context.js';

/** The label of the option that a typed reply picks, by its number or its words. */
export function matchClarificationOption(text: string, { options, by }: ClarificationRequest): string | undefined {
  const words = normalizeMessage(text);
  const exact =
    options.find(({ label }) => normalizeMessage(label) === words) ??
    (/^\d$/.test(words) ? options[Number(words) - 1] : undefined);
  const partly =
    by === 'matcher' && words ? options.filter(({ label }) => normalizeMessage(label).includes(words)) : [];
  return (exact ?? (partly.length === 1 ? partly[0] : undefined))?.label;
}

/** Whether a typed reply is a period and no more, such as "in Q3" or 看9月的吧. */
export function isOnlyPeriod(text: string, calendar: Calendar): boolean {
  const [found] = findPeriods(text, calendar).periods;
  return found !== undefined && /^(in|for|during|[就看在的吧 ])*$/.test(normalizeMessage(text.replace(found.text, '')));
}

/**
 * Continues the question of `askingTurn` with the reply. If the asker replied, it also removes the buttons from the
 * clarification card.
 */
export async function answerClarification(
  services: { store: ConversationStore; answerQuestion: AnswerQuestion },
  context: TurnContext,
  askingTurn: Turn,
  reply: string,
  ask: Omit<AnswerRequest, 'start'>,
): Promise<TurnResult> {
  const { request, approval, interpretation, waitingFor } = askingTurn.state as AgentState;
  const { question, asOf, language, clarifications, intent } = request;
  const outcome = waitingFor as ClarificationRequest;
  const { query, readings } = outcome.options.find(({ label }) => label === reply) ?? {};
  const changesData = Object.keys(readings ?? {}).length > 0;
  const asked = outcome.by === 'model' || readings ? outcome.text : `What does "${outcome.text}" stand for?`;
  const clarified = outcome.missing
    ? { question: `${reply}${language === 'en' ? ', ' : '，'}${question}` }
    : { question, clarifications: [...clarifications, { asked, reply }] };
  const start: InitialState = {
    // A file's reading changes the data, not the query.
    request: { ...(changesData ? { question, clarifications } : clarified), asOf, intent },
    interpretation: changesData
      ? interpretation
      : { query: query && { kind: 'metric', query }, provenance: provenanceOf(interpretation) },
    approval: { requiredReasons: approval.requiredReasons },
  };
  const preference = habitFromPick(outcome, reply, language);
  const picked = preference && { preference, about: askingTurn.id };
  const turnResult = await services.answerQuestion(
    { ...context, language },
    { ...ask, start, readings, picked, madeFor: askingTurn.memory?.agent, upload: askingTurn.memory?.upload },
  );
  if (turnResult.outboxItems.length === 0 || askingTurn.event.senderId !== context.turn.event.senderId)
    return turnResult;

  const cards = await services.store.messages.listForTurn(askingTurn.id);
  const cardUpdates = cards
    .filter(({ content }) => content === 'clarify')
    .map(
      (message): OutboxItem => ({
        kind: 'update',
        bot: message.bot,
        about: askingTurn.id,
        message,
        reply: { ...createReply({ ...context, language }, outcome), restricted: message.restricted },
      }),
    );
  return { ...turnResult, outboxItems: [...turnResult.outboxItems, ...cardUpdates] };
}
