import { languageOf } from '../language.js';
import { Problem } from '../problem.js';
import { type Ask, answer } from './answer.js';
import type { MessageEvent } from './chat-event.js';
import { answerClarification, optionIn } from './clarification.js';
import { commandIn, verdictIn } from './command.js';
import { questionLimit } from './inbox.js';
import { type Lineage, lineageFrom, lineageOf } from './memory.js';
import { onCommand } from './on-command.js';
import { onVerdict } from './resume.js';
import type { CallEvent } from './turn.js';
import { type Ending, silence, type Visit } from './visit.js';

/** Something typed: a command, a reply to what the bot is waiting for, or a question. */
export async function onText(arrived: Visit, event: MessageEvent | CallEvent): Promise<Ending> {
  const call = event.kind === 'call' ? event : undefined;
  const overheard = event.kind === 'message' && !event.addressed;
  if (overheard && arrived.identity.outsider) return silence;
  if (call?.sql) {
    const query = { kind: 'sql', sql: event.text, author: 'person' } as const;
    const start = { question: event.text.slice(0, questionLimit), asOf: event.at, query, route: 'sql' } as const;
    return answer(arrived, { start, lineage: await lineageOf(arrived.desk.store, arrived.turn) });
  }
  if (event.text.length > questionLimit)
    throw new Problem('question_too_long', `A question may be ${questionLimit} characters long.`);

  const lineage = call?.resume
    ? await resumed(arrived, call.resume)
    : await lineageOf(arrived.desk.store, arrived.turn);
  const { own } = lineage;
  const visit = { ...arrived, language: languageOf(event.text, own?.state?.language ?? arrived.language) };
  const command = commandIn(event.text);
  const waiting = own?.state?.outcome;

  const verdict = verdictIn(event.text);
  // In a chat, "ok" under a request that waits for others is no verdict.
  const decides =
    waiting?.kind === 'approval' &&
    (call ? verdict || call.resume : verdict && (waiting.decider === 'asker' || verdict === 'withdrawn'));
  if (own && decides) {
    return onVerdict(
      { ...visit, language: own.state?.language ?? visit.language },
      own.id,
      verdict ?? (event.text.trim() ? 'changes' : undefined),
      event.text,
    );
  }
  if (command) return overheard && command !== 'start_over' ? silence : onCommand(visit, command, event.text);

  const ask: Ask = {
    start: { question: event.text, asOf: event.at, directOnly: overheard && !own },
    lineage,
    overheard,
  };
  if (own && waiting?.kind === 'clarify') {
    const option = optionIn(event.text, waiting);
    // A model that asked can tell a reply from a new question; after the matcher's own, only an option is a reply.
    if (option || waiting.by === 'model') return answerClarification(visit, own, option ?? event.text, ask);
  }
  return answer(visit, ask);
}

async function resumed({ desk, turn }: Visit, id: string): Promise<Lineage> {
  const earlier = await desk.store.turns.get(id);
  const waits = earlier?.bot === turn.bot && earlier.event.senderId === turn.event.senderId && earlier.state?.outcome;
  if (!waits) throw new Problem('expired', 'Nothing with that id is waiting for you.');
  return lineageFrom(earlier, turn.event.senderId);
}
