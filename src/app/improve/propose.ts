import { findClosestMatch } from '../../base/closest-match.js';
import { filterByKind } from '../../matcher/questions/tokens/token.js';
import type { UnreadSpan } from '../../matcher/questions/tokens/unread-spans.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findByName } from '../../semantic/query-fields.js';
import { phraseKey } from '../../text/atoms.js';
import { groupQuestions, type MissedQuestion } from './missed-questions.js';
import type { NameTarget, Proposal } from './proposal.js';
import type { QuestionReplay } from './replay.js';
import { metricDefinitionKey, type SqlMetric } from './sql-metric.js';
import { tryProposal } from './try-proposal.js';

/** `basis` is what it was derived from: a model's metric query, a model's SQL, a similar name, or an admin's choice. */
export interface DerivedProposal {
  readonly proposal: Proposal;
  readonly basis: 'reading' | 'sql' | 'spelling' | 'chosen';
}

/** Each try builds the matcher's vocabulary anew. */
const maxQuestionsTried = 3;
const maxNameLength = 40;

/** The name that makes the matcher read a question with this unknown word as a model did. */
export async function proposeName(
  replay: QuestionReplay,
  questions: readonly MissedQuestion[],
): Promise<DerivedProposal | undefined> {
  const { model } = replay.view;
  const alone = questions.filter(({ unread }) => unread.length === 1);
  const read = alone.filter(({ modelReading }) => modelReading);
  const byMeaning = groupQuestions(read, ({ modelReading }) => [JSON.stringify(modelReading)]);
  for (const {
    questions: [question],
  } of byMeaning.slice(0, maxQuestionsTried)) {
    const targets = listReadingTargets(question, model);
    const candidates = listPhrases(replay, question).flatMap((name) =>
      targets.map((target): Proposal => ({ kind: 'name', name, target })),
    );
    const proposal = await findWorking(replay, candidates, question);
    if (proposal) return { proposal, basis: 'reading' };
  }
  // Spelling is weaker evidence, so it counts only where no model has said what the word means.
  if (questions.some(({ outcome }) => outcome === 'answer')) return undefined;
  const known = new Map(
    (['metrics', 'dimensions'] as const).flatMap((section) =>
      model[section].flatMap(({ name: key, names }) => names.map((word) => [word, { section, key }] as const)),
    ),
  );
  for (const question of alone.slice(0, maxQuestionsTried)) {
    const candidates = listPhrases(replay, question).flatMap((name): Proposal[] => {
      // Two Chinese words of two characters that share one are seldom the same word.
      const target = name.length > 2 && known.get(findClosestMatch(name, known.keys()) ?? '');
      return target ? [{ kind: 'name', name, target }] : [];
    });
    const proposal = await findWorking(replay, candidates, question);
    if (proposal) return { proposal, basis: 'spelling' };
  }
  return undefined;
}

/** A metric for SQL that keeps being written, named as the questions name it. If it exists, only a name is proposed. */
export async function proposeMetric(
  replay: QuestionReplay,
  { definition, key: definitionKey, alias }: SqlMetric,
  questions: readonly MissedQuestion[],
): Promise<DerivedProposal | undefined> {
  const { model, dialect } = replay.view;
  const existing = model.metrics.find((each) => metricDefinitionKey(each, model, dialect.grammar) === definitionKey);
  const withNames = (names: string[]): Proposal => {
    const [name = ''] = names;
    if (existing) return { kind: 'name', name, target: { section: 'metrics', key: existing.name } };
    return {
      kind: 'metric',
      key: unusedKey(/^[a-z ]+$/.test(name) ? name : (alias ?? name), model),
      metric: { names, ...definition },
    };
  };
  const byWord = groupQuestions(questions, ({ unread: [span, other] }) =>
    span && !other ? [phraseKey(span.text)] : [],
  );
  const names: string[] = [];
  for (const {
    questions: [question],
  } of byWord.slice(0, maxQuestionsTried)) {
    const phrases = listPhrases(replay, question);
    const candidates = phrases.map((phrase) => withNames([phrase]));
    const working = await findWorking(replay, candidates, question);
    const name = working && phrases[candidates.indexOf(working)];
    if (name) names.push(name);
  }
  // With no wording to name it by, the metric still lets the model write a metric query in place of SQL.
  if (names.length === 0 && !existing) names.push(unusedKey(alias ?? definition.table, model).replaceAll('_', ' '));
  return names.length > 0 ? { proposal: withNames([...new Set(names)]), basis: 'sql' } : undefined;
}

/** An admin said what an unknown word means. The name may still need the word beside it. */
export async function proposeChosenName(
  replay: QuestionReplay,
  word: string,
  target: NameTarget,
  questions: readonly MissedQuestion[],
): Promise<DerivedProposal> {
  const question = questions.find(({ unread }) => unread.length === 1);
  const named = (name: string): Proposal => ({ kind: 'name', name, target });
  const working = question && (await findWorking(replay, listPhrases(replay, question).map(named), question));
  return { proposal: working ?? named(word), basis: 'chosen' };
}

async function findWorking(
  replay: QuestionReplay,
  candidates: readonly Proposal[],
  question: MissedQuestion,
): Promise<Proposal | undefined> {
  for (const proposal of candidates)
    if ((await tryProposal(replay, proposal, [question]))?.answered.length) return proposal;
  return undefined;
}

function listReadingTargets({ modelReading }: MissedQuestion, model: SemanticModel): NameTarget[] {
  const { metrics = [], by = [], filters = [] } = modelReading ?? {};
  const target = (section: NameTarget['section'], name: string, value?: string): NameTarget[] => {
    const key = findByName(name, [...model[section]])?.name;
    return key ? [{ section, key, value }] : [];
  };
  return [
    ...metrics.flatMap((name) => target('metrics', name)),
    ...by.flatMap((name) => target('dimensions', name)),
    ...filters.flatMap(({ field, values: [value, another] }) =>
      value !== undefined && another === undefined ? target('dimensions', field, String(value)) : [],
    ),
  ];
}

/**
 * The names that the question's unknown words may be part of. Those with a known name beside them come first: in "gross
 * revenue", "gross" alone is no name.
 */
function listPhrases(replay: QuestionReplay, question: MissedQuestion): string[] {
  const { text } = question;
  const [span] = question.unread as readonly [UnreadSpan];
  const names = filterByKind(replay.tokenize(question), 'metric', 'countedNoun', 'dimension', 'noun', 'column');
  const touches = (from: number, to: number): boolean => from <= to && text.slice(from, to).trim() === '';
  const starts = names.filter(({ to }) => touches(to, span.from)).map(({ from }) => from);
  const ends = names.filter(({ from }) => touches(span.to, from)).map(({ to }) => to);
  const phrases = [
    ...ends.map((to) => text.slice(span.from, to)),
    ...starts.map((from) => text.slice(from, span.to)),
    span.text,
    span.around,
  ];
  return [...new Set(phrases.map((phrase) => phrase.trim().toLowerCase()))].filter(
    ({ length }) => length <= maxNameLength,
  );
}

function unusedKey(words: string, model: SemanticModel): string {
  const base = words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_');
  const isTaken = (key: string): boolean =>
    [key, key.replaceAll('_', ' ')].some((each) => findByName(each, [...model.metrics, ...model.dimensions]));
  let key = base;
  for (let number = 2; isTaken(key); number++) key = `${base}_${number}`;
  return key;
}
