import type { Clarification } from '../agent/outcome.js';
import type { State } from '../agent/state.js';
import { bare } from '../language.js';
import { findPeriods } from '../time/find-periods.js';
import type { Calendar } from '../time/period.js';
import { type Ask, answer } from './answer.js';
import type { Letter } from './letter.js';
import type { Turn } from './turn.js';
import { type Ending, replyOf, type Visit } from './visit.js';

/** The label of the option that a typed reply picks, by its number or its words. */
export function optionIn(text: string, { options, by }: Clarification): string | undefined {
  const words = bare(text);
  const exact =
    options.find(({ label }) => bare(label) === words) ?? (/^\d$/.test(words) ? options[Number(words) - 1] : undefined);
  const partly = by === 'matcher' && words ? options.filter(({ label }) => bare(label).includes(words)) : [];
  return (exact ?? (partly.length === 1 ? partly[0] : undefined))?.label;
}

/** Whether a typed reply is a period and no more, such as "in Q3" or 看9月的吧. */
export function isOnlyPeriod(text: string, calendar: Calendar): boolean {
  const [found] = findPeriods(text, calendar).periods;
  return found !== undefined && /^(in|for|during|[就看在的吧 ])*$/.test(bare(text.replace(found.text, '')));
}

/** Goes on with the question that `asking` could not settle, and takes the buttons off its card if the reply is the asker's. */
export async function answerClarification(
  visit: Visit,
  asking: Turn,
  reply: string,
  ask: Omit<Ask, 'start'>,
): Promise<Ending> {
  const { question, asOf, language, clarifications, mustApprove, errand, outcome } = asking.state as State & {
    outcome: Clarification;
  };
  const query = outcome.options.find(({ label }) => label === reply)?.query;
  const asked = outcome.by === 'model' ? outcome.text : `What does "${outcome.text}" stand for?`;
  const settled = outcome.lacks
    ? { question: `${reply}${language === 'en' ? ', ' : '，'}${question}` }
    : {
        question,
        query: query && ({ kind: 'metric', query } as const),
        clarifications: [...clarifications, { asked, reply }],
      };
  const start = { ...settled, asOf, mustApprove, errand };
  const ending = await answer({ ...visit, language }, { ...ask, start });
  if (ending.letters.length === 0 || asking.event.senderId !== visit.turn.event.senderId) return ending;

  const cards = await visit.desk.store.messages.about(asking.id);
  const closing = cards
    .filter(({ content }) => content === 'clarify')
    .map(
      (message): Letter => ({
        kind: 'update',
        bot: message.bot,
        about: asking.id,
        message,
        reply: { ...replyOf({ ...visit, language }, outcome), restricted: message.restricted },
      }),
    );
  return { ...ending, letters: [...ending.letters, ...closing] };
}
