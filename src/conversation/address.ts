import type { Access } from '../access/access.js';
import { audienceFor, couldGet, type Exposure, type Gathering } from '../access/audience.js';
import { anyone } from '../access/people.js';
import { budget } from '../agent/budget.js';
import type { Answer, Findings, Note, Outcome } from '../agent/outcome.js';
import type { Run } from '../agent/run.js';
import type { State } from '../agent/state.js';
import { authorshipOf } from '../agent/statement.js';
import type { Preference } from '../learning/preferences.js';
import type { ProblemCode } from '../problem.js';
import type { Agent } from '../workspace/agent.js';
import type { Ask } from './answer.js';
import { sourceOf } from './desk.js';
import { importNotesFor } from './import-notes.js';
import type { Letter } from './letter.js';
import { offersFor } from './offers.js';
import { isLetdown, worksIn } from './record.js';
import type { Reply } from './reply.js';
import { contactsFor, mainLetter, nameOf, privateLetters, replyOf, type Visit } from './visit.js';

interface Addressed {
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
  'metrics_only',
  'group_too_small',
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
  const remarked = withRemarks(visit, agent, state.outcome);
  const outcome = quoting(state.preferences, remarked);
  // A preference may have been said in private. One that only picks a metric says no more than the answer does.
  const forGroup = quoting(
    state.preferences.filter(({ swap }) => swap),
    remarked,
  );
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
    importNotes: importNotesFor(agent, content, state.question),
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
    const shared = replyWith(forGroup.kind === 'answer' ? { ...forGroup, followUps: [] } : forGroup, {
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
      letters: [here(replyWith(forGroup.kind === 'answer' ? forViewers(forGroup, viewers) : forGroup))],
      open: true,
      privately: false,
    };

  const reply = replyWith(outcome);
  const actions = hasRows ? [{ kind: 'share', place } as const, ...reply.actions] : reply.actions;
  return { letters: privateLetters(visit, { ...reply, actions }), open: false, privately: true };
}

export function gatheringOf({ desk, turn, place, identity }: Visit, agent: Agent): Gathering {
  return { agent, asker: identity, people: desk.people, source: sourceOf(desk, turn.bot), chatId: place.chatId };
}

/** An approval to see personal data was given to one person, also when a model repeats the data later. */
export function isPersonal({ config }: Agent, { approved, sources }: State): boolean {
  const reveals = (approved?.scope.sensitive.length ?? 0) > 0 || sources.some(({ personal }) => personal);
  return config.approval.when.includes('sensitive') && reveals;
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

/** The outcome with the words of these preferences only; of any other it says just that one was applied. */
function quoting(preferences: readonly Preference[], outcome: Outcome): Outcome {
  const isWithheld = (note: Note): boolean =>
    note.kind === 'preference' && !preferences.some(({ text }) => text === note.text);
  const revised = <Noted extends Answer | Findings>(noted: Noted): Noted =>
    noted.notes.some(isWithheld)
      ? { ...noted, notes: [...noted.notes.filter((note) => !isWithheld(note)), { kind: 'private_preference' }] }
      : noted;
  switch (outcome.kind) {
    case 'answer':
    case 'analysis':
      return revised(outcome);
    case 'explanation':
    case 'file':
      return { ...outcome, answer: revised(outcome.answer) };
    case 'report':
      return { ...outcome, findings: revised(outcome.findings) };
    case 'double_check':
      return { ...outcome, first: revised(outcome.first), second: revised(outcome.second) };
    default:
      return outcome;
  }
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
