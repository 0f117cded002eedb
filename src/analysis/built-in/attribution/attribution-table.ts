import type { Result, ResultColumn } from '../../../sql/result.js';
import type { Attribution } from '../insight.js';
import { type AttributionBaseline, computeBeforeAfter, type computeContributions } from './contributions.js';

/** Every member of the first dimension. The contributions add up to the change. */
export function buildAttributionTable(
  { request, names, measure, examined, before, after, change }: Omit<Attribution, 'result' | 'facts'>,
  breakdown: ReturnType<typeof computeContributions> | undefined,
  baseline: AttributionBaseline,
): Result {
  const column = (name: string, words: readonly string[], rest?: Partial<ResultColumn>): ResultColumn => ({
    ...measure,
    name,
    names: words,
    ...rest,
  });
  const changed = { additive: true, derived: { kind: 'change', of: 'after' } } as const;
  const groups = request.kind === 'compare' && request.groups.map(String);
  const columns = [
    column('before', groups ? groups.slice(1) : ['Before', '对比期']),
    column('after', groups ? groups.slice(0, 1) : ['After', '本期']),
    column('contribution', ['Contribution', '贡献'], changed),
  ];
  const [dimension] = examined;
  if (!dimension || !breakdown) return { columns, rows: [[before, after, change]], truncated: false };

  const ratio = breakdown.entries.some(({ rate }) => rate);
  const rows = breakdown.entries.map(({ slice, contribution, rate }) => {
    const move = computeBeforeAfter(slice.amounts, baseline);
    const effects = rate ? [contribution.minus(rate).toFixed(), rate.toFixed()] : [];
    return [slice.value, move.before, move.after, contribution.toFixed(), ...effects];
  });
  if (!breakdown.overlap.isZero())
    rows.push(['(overlap)', null, null, breakdown.overlap.toFixed(), ...(ratio ? [null, null] : [])]);
  return {
    columns: [
      { name: dimension, type: 'text', role: 'dimension', names: names[dimension]?.names },
      ...columns,
      ...(ratio
        ? [column('mix_effect', ['Mix effect', '结构影响']), column('rate_effect', ['Rate effect', '自身影响'])]
        : []),
    ],
    rows,
    truncated: false,
  };
}
