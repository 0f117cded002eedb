import { ourFault } from '../problem.js';
import { LeaseLost, type StoredTurn } from '../store/turns.js';
import { type Facts, type TurnActivity, traced } from '../telemetry/traced.js';
import { apologise } from './apology.js';
import { deliver } from './deliver.js';
import type { Desk } from './desk.js';
import { startProgress } from './progress.js';
import { storeEnding } from './store-ending.js';
import { takeTurn } from './take-turn.js';
import type { Ending } from './visit.js';

/** By now even the turn's own apology has failed, or could not be stored. */
const mostAttempts = 6;
const longWaitMs = 10_000;

/** Works on a claimed turn, as one trace and one line of the log. */
export async function workOn(desk: Desk, turn: StoredTurn, signal: AbortSignal): Promise<void> {
  const { id, bot, thread, attempts: attempt, event } = turn;
  const began = performance.now();
  // Showing a queued card moves the time that a turn is due.
  const since = turn.progress ? turn.createdAt : (turn.dueAt ?? turn.createdAt);
  const waitedMs = attempt === 1 ? Math.max(0, desk.now() - since) : undefined;
  const activity: TurnActivity = { kind: 'turn', id, bot, thread, event: event.kind, attempt, waitedMs };
  const facts = await traced(
    activity,
    () => finish(desk, turn, signal),
    (found) => found,
  );
  const ms = Math.round(performance.now() - began);
  // The command line prints the outcome itself.
  desk.log[bot === 'cli' ? 'debug' : 'info'](
    { traceId: id, bot, event: event.kind, attempt, waitedMs, ms, ...facts },
    'Turn',
  );
}

/** Works out its ending, stores all of that at once, and sends its letters. Either half can be resumed. */
async function finish(desk: Desk, turn: StoredTurn, signal: AbortSignal): Promise<Facts & { delivered: boolean }> {
  if (turn.status === 'sending') {
    const letters = await desk.store.outbox.of(turn.id);
    // Only a refusal for overload is stored before its first attempt.
    const outcome = turn.attempts === 1 ? 'overloaded' : 'resent';
    return { outcome, delivered: await deliver(desk, turn, letters, signal) };
  }

  const progress = startProgress(desk, turn);
  const hopeless = turn.attempts > mostAttempts;
  if (hopeless) desk.log.error({ attempts: turn.attempts }, 'A turn was given up, since no worker lived to end it');
  const worked = hopeless
    ? apologise(desk, turn, ourFault())
    : await takeTurn(desk, turn, { signal, progress }).finally(progress.end);
  if (signal.reason instanceof LeaseLost) throw signal.reason;
  const ending = progress.card() ? withNotification(worked, turn, desk.now()) : worked;
  await storeEnding(desk, turn, ending);
  const outgoing = ending.letters.map((letter, position) => ({ letter, position, tries: 0 }));
  return {
    ...factsOf(ending),
    delivered: await deliver(desk, { ...turn, progress: progress.card() }, outgoing, signal),
  };
}

/** The reply replaces the progress card, and an edit notifies nobody. Someone who waited long has gone elsewhere. */
function withNotification(ending: Ending, { event, createdAt }: StoredTurn, now: number): Ending {
  const main = ending.letters.find((letter) => letter.kind === 'send' && letter.main);
  if (main?.kind !== 'send' || event.kind === 'call' || ending.audit?.outcome === 'stopped') return ending;
  if (event.kind !== 'resume' && now - createdAt < longWaitMs) return ending;
  return {
    ...ending,
    letters: [...ending.letters, { kind: 'notify', place: main.place, language: main.reply.language }],
  };
}

function factsOf({ audit, letters }: Ending): Facts {
  if (!audit) return { outcome: letters.length > 0 ? 'sent' : 'silence' };
  const { outcome, agent, route, rows, usage } = audit;
  return { outcome, agent, route, rows, ...usage, ...(outcome === 'internal' && { failed: true }) };
}
