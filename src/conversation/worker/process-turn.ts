import { internalProblem } from '../../base/problem.js';
import { type ActivityResult, type TurnActivity, traced } from '../../base/telemetry/traced.js';
import { LeaseLostError } from '../../store/turns.js';
import { deliverOutbox } from '../delivery/deliver-outbox.js';
import { failTurn } from '../delivery/failure-reply.js';
import { startProgress } from '../delivery/progress.js';
import { dispatchTurn } from '../handlers/dispatch-turn.js';
import type { Services } from '../services.js';
import type { Turn } from '../turn.js';
import type { TurnResult } from '../turn-context.js';
import { saveTurnResult } from './save-turn-result.js';

/** After this many attempts, even the turn's failure reply has failed or could not be stored. */
const maxAttemptsBeforeAbandon = 6;
const notifyAfterMs = 10_000;

/** Works on a claimed turn, as one trace and one line of the log. */
export async function processTurn(services: Services, turn: Turn, signal: AbortSignal): Promise<void> {
  const { id, bot, thread, attempts: attempt, event } = turn;
  const startedAt = performance.now();
  // Showing a queued card moves the time that a turn is due.
  const since = turn.progress ? turn.createdAt : (turn.dueAt ?? turn.createdAt);
  const waitedMs = attempt === 1 ? Math.max(0, services.now() - since) : undefined;
  const activity: TurnActivity = { kind: 'turn', id, bot, thread, event: event.kind, attempt, waitedMs };
  const facts = await traced(
    activity,
    () => runAndDeliver(services, turn, signal),
    (found) => found,
  );
  const ms = Math.round(performance.now() - startedAt);
  // The command line prints the outcome itself.
  services.log[bot === 'cli' ? 'debug' : 'info'](
    { traceId: id, bot, event: event.kind, attempt, waitedMs, ms, ...facts },
    'Turn',
  );
}

/**
 * Computes the turn's result and stores it in one transaction, then sends its outbox items. Either half can be resumed.
 */
async function runAndDeliver(
  services: Services,
  turn: Turn,
  signal: AbortSignal,
): Promise<ActivityResult & { delivered: boolean }> {
  if (turn.status === 'sending') {
    const entries = await services.store.outbox.list(turn.id);
    // Only a refusal for overload is stored before its first attempt.
    const outcome = turn.attempts === 1 ? 'overloaded' : 'resent';
    return { outcome, delivered: await deliverOutbox(services, turn, entries, signal) };
  }

  const progress = startProgress(services, turn);
  const abandoned = turn.attempts > maxAttemptsBeforeAbandon;
  if (abandoned)
    services.log.error({ attempts: turn.attempts }, 'A turn was given up, since no worker lived to end it');
  const handled = abandoned
    ? failTurn(services.getConfig, turn, internalProblem())
    : await dispatchTurn(services, turn, { signal, progress }).finally(progress.end);
  if (signal.reason instanceof LeaseLostError) throw signal.reason;
  const turnResult = progress.card() ? withNotification(handled, turn, services.now()) : handled;
  await saveTurnResult(services, turn, turnResult);
  const outgoing = turnResult.outboxItems.map((item, position) => ({ item, position, tries: 0 }));
  return {
    ...turnTraceFacts(turnResult),
    delivered: await deliverOutbox(services, { ...turn, progress: progress.card() }, outgoing, signal),
  };
}

/** The reply replaces the progress card, and an edit sends no notification. So notify a person who has waited long. */
function withNotification(turnResult: TurnResult, { event, createdAt }: Turn, now: number): TurnResult {
  const main = turnResult.outboxItems.find((item) => item.kind === 'send' && item.main);
  if (main?.kind !== 'send' || event.kind === 'call' || turnResult.audit?.outcome === 'stopped') return turnResult;
  if (event.kind !== 'resume' && !turnResult.state?.result.inBackground && now - createdAt < notifyAfterMs)
    return turnResult;
  return {
    ...turnResult,
    outboxItems: [...turnResult.outboxItems, { kind: 'notify', place: main.place, language: main.reply.language }],
  };
}

function turnTraceFacts({ audit, outboxItems: entries }: TurnResult): ActivityResult {
  if (!audit) return { outcome: entries.length > 0 ? 'sent' : 'silence' };
  const { outcome, agent, route, rows, usage } = audit;
  return { outcome, agent, route, rows, ...usage, ...(outcome === 'internal' && { failed: true }) };
}
