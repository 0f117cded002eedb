import type { MetricCandidate } from './naming.js';
import { targetPattern } from './profiling/measure-kind.js';
import { hasChineseCharacters, type SampledTable } from './profiling/sampled-table.js';

type MetricNaming = Omit<MetricCandidate, 'entry'>;

/** Chinese and English for each kind of figure that has not happened. A table takes the first that it is named for. */
const kinds = [
  { pattern: /budget|预算/, english: 'budget', chinese: '预算' },
  { pattern: targetPattern, english: 'target', chinese: '目标' },
  { pattern: /\bforecasts?\b|预测/, english: 'forecast', chinese: '预测' },
  { pattern: /\bplans?\b|计划/, english: 'plan', chinese: '计划' },
];

/** In a table of targets, a column called `revenue` is the revenue target, and must not answer to "revenue". */
export function namedAsPlanned(naming: MetricNaming, { noun, chineseName }: SampledTable): MetricNaming {
  const kind = kinds.find(({ pattern }) => pattern.test(`${noun} ${chineseName ?? ''}`));
  if (!kind) return naming;
  const qualify = (name: string): string => {
    if (kinds.some(({ pattern }) => pattern.test(name))) return name;
    return hasChineseCharacters(name) ? name + kind.chinese : `${name} ${kind.english}`;
  };
  return {
    key: naming.key,
    names: naming.names.map(qualify),
    shortNames: naming.shortNames?.map(qualify),
    labels: naming.labels?.map(qualify),
  };
}
