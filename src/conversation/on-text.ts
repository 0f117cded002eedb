import { isSmallTalk } from '../agent/steps/screen.js';
import { languageOf } from '../language.js';
import { toRemember } from '../learning/preferences.js';
import { Problem } from '../problem.js';
import { calendarAt } from '../time/calendar.js';
import { type Ask, answer } from './answer.js';
import { agentNameIn, homeChatOf } from './binding.js';
import type { MessageEvent, SharedFile } from './chat-event.js';
import { answerClarification, isOnlyPeriod, optionIn } from './clarification.js';
import { commandIn, verdictIn } from './command.js';
import { filesAskedAbout } from './files-asked-about.js';
import { questionLimit } from './inbox.js';
import { type Lineage, lastAnswered, lineageFrom, lineageOf } from './memory.js';
import { onCommand } from './on-command.js';
import { remember } from './on-preference.js';
import { scheduleAskedIn } from './on-schedule.js';
import { press } from './press.js';
import { onVerdict } from './resume.js';
import type { CallEvent } from './turn.js';
import { buttonIn } from './typed-button.js';
import { onUpload } from './upload.js';
import { type Ending, refuse, silence, type Visit } from './visit.js';

/** A message in a chat: files, a standing wish, or whatever a caller could say too. */
export async function onMessage(arrived: Visit, event: MessageEvent): Promise<Ending> {
  const { text, at } = event;
  const overheard = !event.addressed;
  if (overheard && arrived.identity.outsider) return silence;
  const lineage = await lineageOf(arrived.desk.store, arrived.turn);
  const visit = speaking(arrived, text, lineage);
  const bystander = overheard && !lineage.own;
  const ask: Ask = { start: { question: text, asOf: at, directOnly: bystander }, lineage, overheard };

  let files: readonly SharedFile[] = [];
  try {
    files = await filesAskedAbout(visit, event, lineage);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (overheard) return silence;
    if (!isSmallTalk(text)) return refuse(visit, error, text.trim() ? [{ kind: 'regardless' }] : []);
  }
  try {
    if (text.length > questionLimit) throw tooLong();
    if (files.length > 0) {
      // Words about a file that the bot was not asked to read must not be answered from the database.
      const invited = !overheard || (!bystander && files.every((file) => event.files.includes(file)));
      return invited ? await onFiles(visit, files, ask) : silence;
    }
    const last = await lastAnswered(visit.desk.store, lineage);
    const button = last && !lineage.own?.state?.outcome && buttonIn(text, last.state.plan !== undefined);
    // With no mention, "that's wrong" may be said to a colleague.
    if (button && !last.state.outcome && !(overheard && button.kind === 'rate'))
      return await press(visit, last, button);
    const start = bystander ? undefined : scheduleAskedIn(text, at, last);
    return await (start ? answer(visit, { ...ask, start, action: 'schedule' }) : onWords(visit, text, ask));
  } catch (error) {
    // Someone who asked the bot nothing is refused nothing.
    if (error instanceof Problem && (bystander || (overheard && isSmallTalk(text)))) return silence;
    throw error;
  }
}

export async function onCall(arrived: Visit, event: CallEvent): Promise<Ending> {
  const { text, at: asOf, errand, resume } = event;
  const lineage = resume ? await resumed(arrived, resume) : await lineageOf(arrived.desk.store, arrived.turn);
  const start = { question: text.slice(0, questionLimit), asOf, errand };
  if (event.sql)
    return answer(arrived, {
      start: { ...start, query: { kind: 'sql', sql: text, author: 'person' }, route: 'sql' },
      lineage,
    });
  if (event.query)
    return answer(arrived, {
      start: { ...start, query: { kind: 'metric', query: event.query }, route: 'metric' },
      lineage,
    });
  const visit = speaking(arrived, text, lineage);
  const { own } = lineage;
  const verdict = verdictIn(text);
  if (text.length > questionLimit) throw tooLong();
  if (own?.state?.outcome?.kind !== 'approval' || !(verdict || resume)) return onWords(visit, text, { start, lineage });
  return onVerdict(
    { ...visit, language: own.state.language },
    own.id,
    verdict ?? (text.trim() ? 'changes' : undefined),
    text,
  );
}

/** A command, a reply to what the bot is waiting for, or a question. */
async function onWords(visit: Visit, text: string, ask: Ask): Promise<Ending> {
  const { lineage, overheard } = ask;
  const { own } = lineage;
  const waiting = own?.state?.outcome;
  const verdict = verdictIn(text);
  // "Ok" under a request that waits for others is no verdict.
  if (
    own?.state &&
    waiting?.kind === 'approval' &&
    verdict &&
    (waiting.decider === 'asker' || verdict === 'withdrawn')
  ) {
    return onVerdict({ ...visit, language: own.state.language }, own.id, verdict);
  }

  const command = commandIn(text);
  if (command) return overheard && command !== 'start_over' ? silence : onCommand(visit, command, text, lineage);
  const preference = overheard ? undefined : toRemember(text);
  if (preference) return remember(visit, preference, lineage);

  if (own && waiting?.kind === 'clarify') {
    const option = optionIn(text, waiting);
    // A model that asked can tell a reply from a new question; after the matcher's own, only what it asked for is a reply.
    const dated = waiting.lacks && isOnlyPeriod(text, calendarAt(visit.desk.now(), visit.desk.workspace.config()));
    if (option || dated || waiting.by === 'model') return answerClarification(visit, own, option ?? text, ask);
  }
  return answer(visit, ask);
}

/** What was read comes first, and then the answer to any question that came with the files. */
async function onFiles(visit: Visit, files: readonly SharedFile[], ask: Ask): Promise<Ending> {
  const { desk, turn, place } = visit;
  const homeChat = homeChatOf(visit, ask.lineage);
  const upload = { id: turn.id, files, at: desk.now(), inGroup: !place.direct };
  const read = await onUpload(visit, upload, await desk.workspace.agent(await agentNameIn(visit, homeChat)), homeChat);
  if (!ask.start.question.trim()) return read;
  const answered = await answer(visit, { ...ask, upload });
  const after = answered.letters.map((letter) =>
    letter.kind === 'aside' ? { ...letter, note: { ...letter.note, main: false } } : { ...letter, main: false },
  );
  return { ...read, ...answered, letters: [...read.letters, ...after], memory: answered.memory ?? read.memory };
}

/** Words that show no language of their own, such as "2025?", keep the thread's. */
function speaking(visit: Visit, text: string, { own }: Lineage): Visit {
  // An agent's name says nothing about the language of whoever binds it.
  const words = commandIn(text) === 'bind' ? text.trim().replace(/\s.*/s, '') : text;
  return { ...visit, language: languageOf(words, own?.state?.language ?? visit.language) };
}

async function resumed({ desk, turn }: Visit, id: string): Promise<Lineage> {
  const earlier = await desk.store.turns.get(id);
  const waits = earlier?.bot === turn.bot && earlier.event.senderId === turn.event.senderId && earlier.state?.outcome;
  if (!waits) throw new Problem('expired', 'Nothing with that id is waiting for you.');
  return lineageFrom(earlier, turn.event.senderId);
}

function tooLong(): Problem {
  return new Problem('question_too_long', `A question may be ${questionLimit} characters long.`);
}
