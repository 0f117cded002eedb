import type { Access } from '../access/access.js';
import { audienceFor, couldGet, type Exposure } from '../access/audience.js';
import { anyone } from '../access/people.js';
import type { Answer, Note, Outcome } from '../agent/outcome.js';
import type { Run } from '../agent/run.js';
import { authorshipOf } from '../agent/statement.js';
import type { ProblemCode } from '../problem.js';
import type { Agent } from '../workspace/agent.js';
import type { Ask } from './answer.js';
import { channelOf } from './desk.js';
import type { Letter } from './letter.js';
import { offersFor } from './offers.js';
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
  'cannot_answer',
];
const lateMs = 5 * 60_000;

/** Sends an outcome where it was asked for if everyone there could have got it, and otherwise to the asker alone. */
export async function address(visit: Visit, agent: Agent, state: Run['state'], ask: Ask): Promise<Addressed> {
  const { desk, turn, place, identity: asker } = visit;
  const outcome = withRemarks(visit, agent, state.outcome);
  const exposure = exposureOf(state);
  const models = desk.workspace.models();
  const replyWith = (content: Outcome, more: Partial<Reply> = {}): Reply => ({
    ...replyOf(
      visit,
      content,
      offersFor(content, {
        hasModel: models.has('sql') && agent.accessOf(asker).modelSql,
        rated: ask.rated,
        cached: state.fetched?.cached,
      }),
    ),
    restricted: exposure !== undefined && !couldGet(anyone, exposure, { agent, asker }),
    pending: content.kind === 'clarify' || content.kind === 'approval' ? turn.id : undefined,
    by: content.kind === 'approval' ? nameOf(visit) : undefined,
    rated: ask.rated,
    usage: state.usage,
    ...more,
  });
  const here = (reply: Reply): Letter => {
    const card = outcome.kind === 'answer' ? ask.inPlace : undefined;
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

  if (ask.shareTo && outcome.kind === 'answer') {
    const shared = replyWith({ ...outcome, followUps: [] }, { by: nameOf(visit) });
    const letters: Letter[] = [
      { kind: 'send', bot: turn.bot, about: turn.id, place: ask.shareTo, reply: shared },
      here(replyWith(outcome)),
    ];
    return { letters, open: false, privately: false };
  }
  if (place.direct || !exposure) return { letters: [here(replyWith(outcome))], open: !place.direct, privately: false };

  // An approval to see personal data was given to one person.
  const personal =
    agent.config.approval.when.includes('sensitive') && (state.approved?.scope.sensitive.length ?? 0) > 0;
  const source = { bot: turn.bot, directory: channelOf(desk, turn.bot).directory };
  const viewers = personal
    ? undefined
    : await audienceFor(exposure, { agent, asker, people: desk.people, source, chatId: place.chatId });
  if (viewers)
    return {
      letters: [here(replyWith(outcome.kind === 'answer' ? forViewers(outcome, viewers) : outcome))],
      open: true,
      privately: false,
    };

  const reply = replyWith(outcome);
  const actions = outcome.kind === 'answer' ? [{ kind: 'share', place } as const, ...reply.actions] : reply.actions;
  return { letters: privateLetters(visit, { ...reply, actions }), open: false, privately: true };
}

function exposureOf({ outcome, sources }: Run['state']): Exposure | undefined {
  const of = (...works: readonly Pick<Answer, 'sql' | 'query'>[]): Exposure => [
    ...works.map(({ sql, query }) => ({ sql, authorship: authorshipOf(query) })),
    ...sources,
  ];
  switch (outcome.kind) {
    case 'answer':
      return of(outcome);
    case 'explanation':
    case 'file':
      return of(outcome.answer);
    case 'double_check':
      return of(outcome.first, outcome.second);
    case 'approval':
      return of(...outcome.steps);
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
  if (outcome.kind !== 'answer') return outcome;
  const byMs = turn.event.kind === 'message' ? desk.now() - turn.event.at : 0;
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
