import type { Kept } from '../agent/context.js';
import { noHistory, type Recollection } from '../agent/history.js';
import type { Answer, Outcome } from '../agent/outcome.js';
import { type Run, runGraph } from '../agent/run.js';
import { type Start, type State, stateSchema } from '../agent/state.js';
import { Problem } from '../problem.js';
import type { Agent } from '../workspace/agent.js';
import { address } from './address.js';
import { openApproval } from './approvers.js';
import { agentNameIn } from './binding.js';
import type { ChatPlace, Posted } from './letter.js';
import { historyFor, type Lineage, remember } from './memory.js';
import { auditOf, type Ending, silence, type Visit } from './visit.js';

export interface Ask {
  readonly start: Omit<Start, 'language' | 'history'>;
  readonly lineage: Lineage;
  /** A reply in the thread that did not mention the bot. If it turns out not to be a question, nothing is said. */
  readonly overheard?: boolean;
  /** The card to change, rather than send a new one. */
  readonly inPlace?: Posted;
  /** Where the asker wants their private answer shown. */
  readonly shareTo?: ChatPlace;
  readonly rated?: boolean;
  /** For the audit record. */
  readonly action?: string;
  readonly about?: string;
}

const dayMs = 24 * 3_600_000;

/** Runs the graph as this person, and decides what is sent where and what is remembered. */
export async function answer(visit: Visit, ask: Ask): Promise<Ending> {
  const { desk, turn, identity, language } = visit;
  const { own } = ask.lineage;
  const homeChat = (visit.place.direct && own?.memory?.homeChat) || turn.event.chatId;
  const agent = await desk.workspace.agent(await agentNameIn(visit, homeChat));
  await keepPace(visit);

  const { fingerprint, grants } = agent.accessOf(identity);
  const history = historyFor(ask.lineage, agent.name, fingerprint);
  const run = await runAs(visit, agent, turn.state ?? stateSchema.parse({ ...ask.start, language, history }), ask);
  const { state } = run;
  const { outcome } = state;
  if (ask.overheard && !visit.progress.card() && isChatter(state)) return silence;

  const approval = outcome.kind === 'approval' ? await openApproval(visit, agent, outcome) : undefined;
  const { letters, open, privately } = await address(visit, agent, state, ask);
  const shown = answerIn(outcome);
  const recollection = recollect(visit, state, { fingerprint, open });
  const remembered = recollection
    ? remember(ask.inPlace ? { ...history, recent: history.recent.slice(0, -1) } : history, recollection)
    : undefined;
  return {
    letters: [...letters, ...(approval ?? [])],
    state: lasting(state),
    memory: remembered && { ...remembered, agent: agent.name, homeChat },
    kept: {
      result: outcome.kind === 'answer' ? state.fetched : undefined,
      trace: run.trace.calls.length > 0 ? run.trace : undefined,
    },
    audit: auditOf(visit, {
      action: ask.action ?? 'ask',
      about: ask.about,
      agent: agent.name,
      question: state.question,
      route: state.query && state.route,
      sql: shown
        ? [shown.sql]
        : outcome.kind === 'approval'
          ? outcome.steps.map(({ sql }) => sql)
          : state.query?.kind === 'sql'
            ? [state.query.sql]
            : undefined,
      grants,
      approver: state.approved?.by,
      rows: shown?.result.rows.length,
      outcome: outcome.kind === 'failure' ? outcome.code : outcome.kind,
      privately,
      usage: state.usage,
      steps: run.steps,
    }),
  };
}

function runAs(visit: Visit, agent: Agent, state: State, ask: Ask): Promise<Run> {
  const { desk, turn, identity, signal } = visit;
  const { store, workspace, prompts, now } = desk;
  const config = workspace.config();
  return runGraph(state, {
    agent,
    identity,
    config,
    models: workspace.models(),
    prompts,
    signal,
    now,
    kept: (turnId) => store.entries.get<Kept>(`result:${turnId}`),
    checkpoint: (checkpoint) => store.turns.change(turn, { state: checkpoint }),
    progress(stage) {
      if (!ask.inPlace && state.errand.kind !== 'export' && !(ask.overheard && stage === 'thinking'))
        visit.progress.report(stage, visit.place, visit.language);
    },
    async mayCallModel() {
      const spent = await store.audit.tokensSince(agent.name, now() - dayMs);
      if (spent >= agent.config.dailyTokens)
        throw new Problem(
          'token_budget',
          `The agent has used its ${agent.config.dailyTokens} model tokens for these 24 hours.`,
        );
    },
  });
}

/** Whoever holds the config file and runs the command line needs no limit. */
async function keepPace({ desk, turn }: Visit): Promise<void> {
  const most = desk.workspace.config().limits.questionsPerMinute;
  if (turn.bot === 'cli' || turn.event.kind === 'resume' || (await desk.store.history.pace(turn)) <= most) return;
  throw new Problem('rate_limited', `You can ask ${most} questions a minute.`);
}

function isChatter({ outcome, directOnly, query }: Run['state']): boolean {
  return (
    ['chat', 'small_talk', 'needs_model'].includes(outcome.kind) || (directOnly && !query && outcome.kind === 'failure')
  );
}

function answerIn(outcome: Outcome): Answer | undefined {
  return outcome.kind === 'answer'
    ? outcome
    : outcome.kind === 'double_check'
      ? outcome.second
      : 'answer' in outcome
        ? outcome.answer
        : undefined;
}

function recollect(
  { turn, place }: Visit,
  state: Run['state'],
  { fingerprint, open }: { fingerprint: string; open: boolean },
): Recollection | undefined {
  const { outcome, question, route, assumption, findings, sources, history } = state;
  if (
    outcome.kind === 'small_talk' ||
    outcome.kind === 'help' ||
    (state.errand.kind !== 'answer' && outcome.kind !== 'approval')
  )
    return undefined;
  const inGroup = !place.direct;
  // A direct match is made of the words that the group has read, whoever may see its rows.
  const plain =
    route === 'direct' && state.query?.kind === 'metric' && (!state.followUp || history.recent.at(-1)?.shared === true);
  const work = outcome.kind === 'answer' ? outcome : outcome.kind === 'approval' ? outcome.steps[0] : undefined;
  return {
    turnId: turn.id,
    question,
    fingerprint,
    inGroup,
    ...(work && {
      query: work.query,
      period: work.periods[0],
      shown: { route, title: work.title, assumption, findings },
      sources,
      shared: inGroup && (open || plain),
    }),
    ...(outcome.kind === 'chat' && { said: outcome.text, sources }),
  };
}

/** A finished turn's state holds no rows. One that waits keeps what it needs to go on. */
function lasting(state: Run['state']): State {
  const errand = { ...state.errand, first: undefined };
  const waits = state.outcome.kind === 'clarify' || state.outcome.kind === 'approval';
  return {
    ...state,
    errand,
    fetched: undefined,
    history: noHistory,
    attempts: [],
    outcome: waits ? state.outcome : undefined,
  };
}
