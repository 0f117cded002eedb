import type { Access } from '../access/access.js';
import { audienceFor, couldGet, type Exposure, type Gathering } from '../access/audience.js';
import { anyone } from '../access/people.js';
import { budget } from '../agent/budget.js';
import type { Answer, Note, Outcome } from '../agent/outcome.js';
import type { Run } from '../agent/run.js';
import type { State } from '../agent/state.js';
import { authorshipOf } from '../agent/statement.js';
import type { ProblemCode } from '../problem.js';
import type { Agent } from '../workspace/agent.js';
import type { Ask } from './answer.js';
import { channelOf } from './desk.js';
import type { Letter } from './letter.js';
import { offersFor } from './offers.js';
import { isLetdown, worksIn } from './record.js';
import type { Reply } from './reply.js';
import { contactsFor, mainLetter, nameOf, privateLetters, replyOf, type Visit } from './visit.js';

export interface Addressed {
  readonly letters: readonly Letter[];
  /** It was posted for a group to see. */
  readonly open: boolean;
  readonly privately: boolean;
}

/** The messages of these failures can name tables, columns and values. */
const telling: readonly ProblemCode[] = [
  'sql_invalid',
  'sql_not_allowed',
  'unknown_table',
  'masked_column',
  'query_failed',
  'database_denied',
  'metric_invalid',
  'model_unusable',
  'too_little_history',
  'python_failed',
  'cannot_answer',
];
const lateMs = 5 * 60_000;

/** Sends an outcome where it was asked for if everyone there could have got it, and otherwise to the asker alone. */
export async function address(visit: Visit, agent: Agent, state: Run['state'], ask: Ask): Promise<Addressed> {
  const { desk, turn, place, identity: asker } = visit;
  const outcome = withRemarks(visit, agent, state.outcome);
  const exposure = exposureOf(state);
  const models = desk.workspace.models();
  const hasRows = outcome.kind === 'answer' || outcome.kind === 'analysis';
  const stuck = isLetdown(outcome) && state.history.recent.slice(-2).filter(({ failed }) => failed).length === 2;
  const replyWith = (content: Outcome, more: Partial<Reply> = {}): Reply => ({
    ...replyOf(
      visit,
      content,
      offersFor(content, {
        hasModel: models.has('sql') && agent.accessOf(asker).modelSql,
        rated: ask.rated,
        cached: state.fetched?.cached,
        stuck,
        schedule: ask.schedule?.id ?? (!agent.files && turn.event.kind !== 'call'),
      }),
    ),
    restricted: exposure !== undefined && !couldGet(anyone, exposure, { agent, asker }),
    pending: content.kind === 'clarify' || content.kind === 'approval' ? turn.id : undefined,
    by: content.kind === 'approval' ? nameOf(visit) : undefined,
    rated: ask.rated,
    schedule: ask.schedule && { ...ask.schedule, fired: turn.event.kind === 'fire' },
    usage: state.usage,
    ...more,
  });
  const here = (reply: Reply): Letter => {
    const card = hasRows ? ask.inPlace : undefined;
    if (!card) return mainLetter(visit, reply);
    const sharing = ask.shareTo ? [] : card.actions.filter(({ kind }) => kind === 'share');
    return {
      kind: 'update',
      bot: turn.bot,
      about: turn.id,
      message: card,
      reply: { ...reply, actions: [...sharing, ...reply.actions] },
    };
  };

  if (ask.shareTo && hasRows) {
    const shared = replyWith(outcome.kind === 'answer' ? { ...outcome, followUps: [] } : outcome, {
      by: nameOf(visit),
    });
    const letters: Letter[] = [
      { kind: 'send', bot: turn.bot, about: turn.id, place: ask.shareTo, reply: shared },
      here(replyWith(outcome)),
    ];
    return { letters, open: false, privately: false };
  }
  if (place.direct || !exposure) return { letters: [here(replyWith(outcome))], open: !place.direct, privately: false };

  const viewers = isPersonal(agent, state) ? undefined : await audienceFor(exposure, gatheringOf(visit, agent));
  if (viewers)
    return {
      letters: [here(replyWith(outcome.kind === 'answer' ? forViewers(outcome, viewers) : outcome))],
      open: true,
      privately: false,
    };

  const reply = replyWith(outcome);
  const actions = hasRows ? [{ kind: 'share', place } as const, ...reply.actions] : reply.actions;
  return { letters: privateLetters(visit, { ...reply, actions }), open: false, privately: true };
}

export function gatheringOf({ desk, turn, place, identity }: Visit, agent: Agent): Gathering {
  const source = { bot: turn.bot, directory: channelOf(desk, turn.bot).directory };
  return { agent, asker: identity, people: desk.people, source, chatId: place.chatId };
}

/** An approval to see personal data was given to one person. */
export function isPersonal({ config }: Agent, { approved }: State): boolean {
  return config.approval.when.includes('sensitive') && (approved?.scope.sensitive.length ?? 0) > 0;
}

function exposureOf({ outcome, sources }: Run['state']): Exposure | undefined {
  const works = worksIn(outcome).map(({ sql, query }) => ({ sql, authorship: authorshipOf(query) }));
  if (works.length > 0) return [...works, ...sources];
  switch (outcome.kind) {
    case 'analysis':
      return [...outcome.statements, ...sources];
    case 'report':
      return [...outcome.findings.statements, ...sources];
    case 'small_talk':
      return undefined;
    case 'failure':
      return telling.includes(outcome.code) || outcome.suggestions?.length ? 'view' : undefined;
    default:
      return 'view';
  }
}

/** Adds what only the conversation knows: whom to ask, a failed look-up, a long delay. */
function withRemarks(visit: Visit, agent: Agent, outcome: Outcome): Outcome {
  const { uncertain, turn, desk, identity } = visit;
  if (outcome.kind === 'failure') {
    const withheld =
      outcome.code === 'cannot_answer' && agent.accessOf(identity).schema.tables.length < agent.schema.tables.length;
    return { ...outcome, uncertain, contacts: contactsFor(visit, withheld ? 'forbidden' : outcome.code) };
  }
  if (outcome.kind !== 'answer' && outcome.kind !== 'analysis') return outcome;
  const byMs =
    turn.event.kind === 'message'
      ? desk.now() - turn.event.at - (outcome.kind === 'analysis' ? budget.planDeadlineMs : 0)
      : 0;
  const notes: Note[] = [...outcome.notes];
  if (uncertain) notes.push({ kind: 'uncertain_identity' });
  if (byMs > lateMs) notes.push({ kind: 'late', byMs });
  return { ...outcome, notes };
}

/** A button that all can read must not name a metric or dimension that only the asker has. */
function forViewers(answer: Answer, viewers: readonly Access[]): Answer {
  const known = (name: string): boolean =>
    viewers.every(({ model }) => [...model.metrics, ...model.dimensions].some((field) => field.name === name));
  return {
    ...answer,
    followUps: answer.followUps.filter(({ query }) => [...query.metrics, ...(query.by ?? [])].every(known)),
  };
}
