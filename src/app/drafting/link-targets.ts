import { findJoinPath, toOneSteps } from '../../semantic/join-path.js';
import type { SemanticModel } from '../../semantic/model.js';
import { phraseKey } from '../../text/atoms.js';
import type { DraftedMetric, DraftedTableMetrics } from './draft-metrics.js';
import type { MetricCandidate } from './naming.js';
import { measureWords } from './profiling/measure-kind.js';
import { namesSameThing } from './profiling/table-nouns.js';
import type { TableOutline } from './profiling/table-outline.js';
import { subjectOf } from './spoken-names.js';

const goalWordPattern = /\b(target|goal|quota|budget|amount|amt|month|monthly|year|yearly)s?\b|目标|预算|[月年季]度?/g;

export function isSpending({ key }: MetricCandidate): boolean {
  return /\b(spend|expense|cost)\b/.test(key.replaceAll('_', ' '));
}

/**
 * Pairs metrics with their targets. A target is of the metric that its words name, or of revenue if they name only whom
 * it is set for. `first` are the metrics that come before the tables' own, revenue among them.
 */
export function linkTargets(
  tables: readonly DraftedTableMetrics[],
  first: readonly MetricCandidate[],
  model: SemanticModel,
): Map<MetricCandidate, MetricCandidate> {
  const actuals = tables
    .filter(({ outline, rowFilters }) => outline.category !== 'target' && !rowFilters.unclearStatus)
    .flatMap(({ outline, metrics }) => metrics.map((metric) => ({ outline, metric })))
    .filter(({ metric }) => metric.aggregate?.aggregation !== 'avg');

  function findActual(goal: DraftedMetric, outline: TableOutline): MetricCandidate | undefined {
    const { field, isMoney } = goal.aggregate ?? {};
    if (!field) return undefined;
    const owners = tables.filter((each) => outline.outgoingJoins.some(({ to }) => to === each.outline.table.name));
    const ownerWords = owners.flatMap((each) => [each.outline.noun, each.outline.chineseName ?? []].flat());
    const isOwner = (word: string): boolean => owners.some((each) => namesSameThing(word, each.outline.noun));
    const subjects = [field.chineseName, measureWords(field), outline.chineseName, subjectOf(outline).noun].flatMap(
      (name = '') =>
        ownerWords
          .reduce((rest, word) => rest.replace(word, ''), name)
          .replace(goalWordPattern, '')
          .split(' ')
          .filter((word) => word && !isOwner(word))
          .join(' ') || [],
    );
    const fits = ({ entry }: MetricCandidate): boolean =>
      (entry.format === 'currency') === isMoney &&
      owners.every((owner) => toOneSteps(findJoinPath(model, entry.table ?? '', owner.outline.table.name)));
    const only = (some: readonly MetricCandidate[]): MetricCandidate[] => (some.length === 1 ? [...some] : []);
    const byName = (subject: string): MetricCandidate[] =>
      [...first, ...actuals.map(({ metric }) => metric)].filter(
        (each) =>
          fits(each) &&
          [...each.names, ...(each.shortNames ?? [])].some((name) =>
            [subject, `${subject}金额`, `${subject} amount`, `${subject}s`].some(
              (said) => phraseKey(said) === phraseKey(name),
            ),
          ),
      );
    const mainAmounts = (test: (noun: string, metric: DraftedMetric) => boolean): MetricCandidate[] =>
      actuals.flatMap(({ outline: { noun }, metric }) =>
        metric.isMain && test(noun, metric) && fits(metric) ? metric : [],
      );
    const named = subjects.flatMap((subject) => byName(subject).slice(0, 1));
    const isBudget = /budget|预算/.test(`${outline.noun} ${outline.chineseName} ${field.words}`);
    // A travel budget is not that of the only spending there is, unless both are kept for the same things.
    const mayBeAnySpending = subjects.length === 0 || owners.length > 0;
    if (isBudget) return named[0] ?? only(mainAmounts((_, metric) => mayBeAnySpending && isSpending(metric)))[0];
    if (subjects.length === 0) return first.find((each) => each.key === 'revenue' && fits(each));
    return [...named, ...subjects.flatMap((subject) => only(mainAmounts((noun) => noun === `${subject} order`)))][0];
  }

  const pairs = tables
    .filter(({ outline }) => outline.category === 'target')
    .flatMap(({ outline, metrics }) => metrics.map((goal) => [findActual(goal, outline), goal] as const));
  // With two targets for one metric, nobody knows which is meant.
  return new Map(
    pairs.flatMap(([actual, goal]) =>
      actual && pairs.filter(([other]) => other === actual).length === 1 ? [[actual, goal]] : [],
    ),
  );
}
