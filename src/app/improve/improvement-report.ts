import type { Agent } from '../../agent/agent.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import { phraseKey } from '../../text/atoms.js';
import type { CalendarConfig } from '../../text/periods/calendar-config.js';
import { groupQuestions, loadMissedQuestions, type MissedQuestion } from './missed-questions.js';
import type { NameTarget } from './proposal.js';
import { type DerivedProposal, proposeChosenName, proposeMetric, proposeName } from './propose.js';
import { openQuestionReplay } from './replay.js';
import { type ProposalTrial, tryProposal } from './try-proposal.js';

export type TriedProposal = ProposalTrial & Pick<DerivedProposal, 'basis'>;

/** An unknown word, a statement or a question, with how many questions it was in. */
export interface ImprovementItem {
  readonly subject: string;
  readonly count: number;
  /** The most frequent wording. */
  readonly example: MissedQuestion;
  readonly tried?: TriedProposal;
}

export interface ImprovementReport {
  readonly words: readonly ImprovementItem[];
  readonly statements: readonly ImprovementItem[];
  readonly unanswered: readonly ImprovementItem[];
  readonly isPartial: boolean;
}

interface ImprovementRequest {
  readonly agent: Agent;
  readonly days: number;
  /** What an admin says that an unknown word means. */
  readonly chosen?: { readonly word: string; readonly target: NameTarget };
}

interface ImprovementServices {
  readonly getConfig: () => CalendarConfig;
  readonly store: ConversationStore;
  readonly now: () => number;
}

const maxItems = 20;
const dayMs = 24 * 3_600_000;

/** What the semantic model lacks, by the questions of the last days. It quotes them, so it is only for admins. */
export async function buildImprovementReport(
  { getConfig, store, now }: ImprovementServices,
  { agent, days, chosen }: ImprovementRequest,
): Promise<ImprovementReport> {
  const replay = await openQuestionReplay(agent, getConfig(), now());
  const { questions, isPartial } = await loadMissedQuestions(store, replay, {
    agent: agent.name,
    from: now() - days * dayMs,
  });
  const trials: TriedProposal[] = [];
  async function run(derived: DerivedProposal | undefined): Promise<TriedProposal | undefined> {
    const trial = derived && (await tryProposal(replay, derived.proposal, questions));
    if (!derived || !trial) return undefined;
    trials.push({ ...trial, basis: derived.basis });
    return trials.at(-1);
  }
  const findTrial = (members: readonly MissedQuestion[]): TriedProposal | undefined =>
    trials.find(({ answered }) => answered.some((question) => members.includes(question)));

  const statements: ImprovementItem[] = [];
  const bySql = groupQuestions(questions, ({ freeSql }) => (freeSql ? [freeSql.metric?.key ?? freeSql.shape] : []));
  for (const { questions: members, count } of bySql.filter(({ count }) => count > 1).slice(0, maxItems)) {
    const [example] = members;
    const { sql = '', metric } = example.freeSql ?? {};
    const tried = metric && (await run(await proposeMetric(replay, metric, members)));
    statements.push({ subject: sql, count, example, tried });
  }

  const byWord = groupQuestions(questions, ({ unread }) => unread.map(({ text }) => phraseKey(text)));
  const byText = groupQuestions(questions, ({ text, outcome }) => (outcome === 'answer' ? [] : [phraseKey(text)]));
  const mostAsked = byText.slice(0, maxItems);
  // The words of the unanswered questions are listed even if they are rare, since their proposals come from there.
  const listedWords = byWord.filter(
    ({ key }, rank) =>
      rank < maxItems ||
      mostAsked.some(({ questions: [{ unread }] }) => unread.length === 1 && phraseKey(unread[0]?.text ?? '') === key),
  );
  const words: ImprovementItem[] = [];
  for (const { key, questions: members, count } of listedWords) {
    const [example] = members;
    const subject = example.unread.find(({ text }) => phraseKey(text) === key)?.text ?? key;
    const tried =
      chosen && phraseKey(chosen.word) === key
        ? await run(await proposeChosenName(replay, subject, chosen.target, members))
        : (findTrial(members) ?? (await run(await proposeName(replay, members))));
    words.push({ subject, count, example, tried });
  }

  const unanswered = mostAsked.map(({ questions: members, count }) => {
    const [example] = members;
    return { subject: example.text, count, example, tried: findTrial(members) };
  });
  return { words, statements, unanswered, isPartial };
}
