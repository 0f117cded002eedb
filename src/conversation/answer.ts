import type { Outcome } from '../agent/outcome.js';
import type { Run } from '../agent/run.js';
import { type Start, stateSchema } from '../agent/state.js';
import { preferencesOf } from '../learning/preferences.js';
import { Problem } from '../problem.js';
import type { Schedule } from '../schedules/schedule.js';
import type { Upload } from '../workspace/uploads.js';
import { address } from './address.js';
import { openApproval } from './approvers.js';
import { agentNameIn, homeChatOf } from './binding.js';
import type { ChatPlace, Posted } from './letter.js';
import { historyFor, type Lineage, remember } from './memory.js';
import { createSchedule } from './on-schedule.js';
import { auditFor, lasting, recollect } from './record.js';
import { runAs } from './run-as.js';
import { openUpload, uploadIn } from './upload.js';
import { auditOf, type Ending, silence, type Visit } from './visit.js';

export interface Ask {
  readonly start: Omit<Start, 'language' | 'history'>;
  readonly lineage: Lineage;
  /** The chat whose binding applies, and the files to ask about, when they are not the thread's. */
  readonly homeChat?: string;
  readonly upload?: Upload;
  /** The key of the agent that the query in `start` was made for. */
  readonly madeFor?: string;
  /** A reply in the thread that did not mention the bot. If it turns out not to be a question, nothing is said. */
  readonly overheard?: boolean;
  /** The card to change, rather than send a new one. */
  readonly inPlace?: Posted;
  /** Where the asker wants their private answer shown. */
  readonly shareTo?: ChatPlace;
  readonly rated?: boolean;
  /** The schedule that is firing, and whether its outcome is worth a message. */
  readonly schedule?: Schedule;
  readonly isNews?: (outcome: Outcome) => Promise<boolean>;
  /** For the audit record. */
  readonly action?: string;
  readonly about?: string;
}

/** Runs the graph as this person, and decides what is sent where and what is remembered. */
export async function answer(visit: Visit, ask: Ask): Promise<Ending> {
  const { desk, turn, identity, language } = visit;
  const homeChat = ask.homeChat ?? homeChatOf(visit, ask.lineage);
  const host = await desk.workspace.agent(await agentNameIn(visit, homeChat));
  await keepPace(visit);
  const upload = ask.upload ?? uploadIn(ask.lineage);
  const agent = upload ? (await openUpload(visit, upload, host)).agent : host;
  if (ask.madeFor && ask.madeFor !== agent.key)
    throw new Problem('expired', 'This chat has been bound to another agent since.');

  const { fingerprint, grants } = agent.accessOf(identity);
  const history = historyFor(ask.lineage, agent.key, fingerprint);
  const preferences = [...(await preferencesOf(desk.store, agent.key, turn.event.senderId).all())];
  const run = await runAs(
    visit,
    agent,
    turn.state ?? stateSchema.parse({ ...ask.start, language, history, preferences }),
    ask,
  );
  const { state, trace } = run;
  const { outcome } = state;
  const audit = auditOf(visit, {
    action: ask.action ?? 'ask',
    about: ask.about,
    agent: agent.name,
    grants,
    ...auditFor(run),
  });
  if (ask.overheard && !visit.progress.card() && isChatter(state))
    return state.usage.modelCalls > 0 ? { ...silence, audit: { ...audit, question: undefined } } : silence;
  if (ask.isNews && !(await ask.isNews(outcome))) return { ...silence, audit };

  const approval = outcome.kind === 'approval' ? await openApproval(visit, agent, outcome) : [];
  const schedule =
    ask.schedule ??
    (outcome.kind === 'answer'
      ? await createSchedule(visit, state, outcome, { agent: agent.name, homeChat })
      : undefined);
  const { letters, open, privately } = await address(visit, agent, state, { ...ask, schedule });
  const recollection = recollect(visit, state, { fingerprint, open });
  const before = ask.inPlace ? { ...history, recent: history.recent.slice(0, -1) } : history;
  // A question that lacks its period is asked again with one, and may then still lean on the answer before it.
  const waits = outcome.kind === 'clarify' && outcome.lacks;
  return {
    letters: [...letters, ...approval],
    state: lasting(state),
    memory: recollection && {
      ...(waits ? before : remember(before, recollection)),
      agent: agent.key,
      homeChat,
      upload,
    },
    kept: {
      result: outcome.kind === 'answer' ? state.fetched : undefined,
      analysis: outcome.kind === 'analysis' ? outcome : undefined,
      first: outcome.kind === 'approval' && state.errand.kind === 'double_check' ? state.errand.first : undefined,
      trace: trace.calls.length > 0 ? trace : undefined,
    },
    audit: { ...audit, privately, homeChat: homeChat === visit.place.chatId ? undefined : homeChat },
  };
}

/** Whoever holds the config file and runs the command line needs no limit, and nor does work that nobody just asked for. */
async function keepPace({ desk, turn }: Visit): Promise<void> {
  const most = desk.workspace.config().limits.questionsPerMinute;
  if (
    turn.bot === 'cli' ||
    !['message', 'click', 'call'].includes(turn.event.kind) ||
    (await desk.store.history.pace(turn)) <= most
  )
    return;
  throw new Problem('rate_limited', `You can ask ${most} questions a minute.`);
}

function isChatter({ outcome, directOnly, query }: Run['state']): boolean {
  return (
    ['chat', 'small_talk', 'needs_model'].includes(outcome.kind) || (directOnly && !query && outcome.kind === 'failure')
  );
}
