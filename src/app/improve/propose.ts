import { typoDistance } from '../../base/closest-match.js';
import { filterByKind } from '../../matcher/questions/tokens/token.js';
import { findUnreadSpans } from '../../matcher/questions/tokens/unread-spans.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import { phraseKey } from '../../text/atoms.js';
import { groupQuestions, type MissedQuestion } from './missed-questions.js';
import type { NameTarget, Proposal } from './proposal.js';
import type { QuestionReplay } from './replay.js';
import { metricDefinitionKey, type SqlMetric } from './sql-metric.js';
import { tryProposal } from './try-proposal.js';
import { widenToWords } from './widen-to-words.js';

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
  const alone = questions.filter(({ words }) => words.length === 1);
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
  // Spelling is weaker evidence, so it counts only where no model has read the question.
  if (questions.some(({ outcome }) => outcome !== 'needs_model')) return undefined;
  const known = new Map(
    (['metrics', 'dimensions'] as const).flatMap((section) =>
      model[section].flatMap(({ name: key, names }) => names.map((word) => [word, { section, key }] as const)),
    ),
  );
  for (const question of alone.slice(0, maxQuestionsTried)) {
    const candidates = listPhrases(replay, question).flatMap((name): Proposal[] => {
      // Two Chinese words of two characters that share one are seldom the same word.
      const target = name.length > 2 && [...known].find(([word]) => typoDistance(name, word.toLowerCase()) === 1)?.[1];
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
  { definition, key: definitionKey, alias: writtenAlias }: SqlMetric,
  questions: readonly MissedQuestion[],
): Promise<DerivedProposal | undefined> {
  const { model, dialect } = replay.view;
  const existing = model.metrics.find((each) => metricDefinitionKey(each, model, dialect.grammar) === definitionKey);
  // An alias such as `n` says nothing.
  const alias = writtenAlias && /\w{4}|\p{Script=Han}{2}/u.test(writtenAlias) ? writtenAlias : undefined;
  const withNames = (names: string[]): Proposal => {
    const [name = ''] = names;
    if (existing) return { kind: 'name', name, target: { section: 'metrics', key: existing.name } };
    return {
      kind: 'metric',
      key: unusedKey(/^[a-z ]+$/.test(name) ? name : (alias ?? name), model),
      metric: { names, ...definition },
    };
  };
  const byWord = groupQuestions(questions, ({ words }) => (words.length === 1 ? words.map(phraseKey) : []));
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
  if (names.length === 0 && !existing && alias) names.push(unusedKey(alias, model).replaceAll('_', ' '));
  return names.length > 0 ? { proposal: withNames([...new Set(names)]), basis: 'sql' } : undefined;
}

/** An admin said what an unknown word means. The name may still need the word beside it. */
export async function proposeChosenName(
  replay: QuestionReplay,
  word: string,
  target: NameTarget,
  questions: readonly MissedQuestion[],
): Promise<DerivedProposal> {
  const question = questions.find(({ words }) => words.length === 1);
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
  const tokenized = replay.tokenize(question);
  const [span, another] = findUnreadSpans(tokenized);
  if (!span || another) return [];
  const names = filterByKind(tokenized.tokens, 'metric', 'countedNoun', 'dimension', 'noun', 'column');
  const touches = (from: number, to: number): boolean => from <= to && text.slice(from, to).trim() === '';
  const ranges = [
    ...names.filter(({ from }) => touches(span.to, from)).map(({ to }) => ({ from: span.from, to })),
    ...names.filter(({ to }) => touches(to, span.from)).map(({ from }) => ({ from, to: span.to })),
    span,
  ].map((range) => widenToWords(text, range));
  // The segmenter may join a name to the word beside it. One character of a longer word is no name, though.
  if (span.text.length > 1) ranges.push(span);
  // A name that held "last month" would make the matcher drop that period.
  const fixed = filterByKind(tokenized.tokens, 'period', 'number');
  const phrases = ranges
    .filter(({ from, to }) => to - from <= maxNameLength && !fixed.some((each) => each.from < to && from < each.to))
    .map(({ from, to }) => text.slice(from, to).toLowerCase());
  return [...new Set(phrases)];
}

function unusedKey(words: string, model: SemanticModel): string {
  const base = words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_');
  const isTaken = (key: string): boolean =>
    [key, key.replaceAll('_', ' ')].some((each) => findByName(each, [...model.metrics, ...model.dimensions]));
  let key = base;
  for (let number = 2; isTaken(key); number++) key = `${base}_${number}`;
  return key;
}
