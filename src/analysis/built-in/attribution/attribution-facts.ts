import { dimensionValueLabel } from '../../../results/format/labels.js';
import { ExactDecimal } from '../../../text/exact-decimal.js';
import { pickLabel } from '../../../text/language.js';
import { lastDayOfPeriod } from '../../../text/periods/arithmetic.js';
import type { Period } from '../../../text/periods/period.js';
import type { Attribution, AttributionCause, BeforeAfter, DimensionMember } from '../insight.js';
import {
  caveatFacts,
  createMetricFormatter,
  formatChangeRate,
  formatPercent,
  type MetricFormatter,
} from '../metric-formatter.js';

export function attributionFacts(found: Omit<Attribution, 'facts'>): string[] {
  const { request, names, change, perDay, effects, causes, drilled, opposed, suspected } = found;
  const label = (field: string): string => pickLabel(names[field]?.names ?? [field], 'en');
  const member = ({ dimension, value }: DimensionMember): string => {
    const word = value === null ? '(none)' : dimensionValueLabel(value, names[dimension], 'en');
    return `${label(dimension)} ${word.slice(0, 60)}${value === null || word === value ? '' : ` (${value.slice(0, 60)})`}`;
  };
  const formatter = createMetricFormatter(found.measure, [found.before, found.after]);
  const move = ({ before, after }: BeforeAfter, write: MetricFormatter = formatter): string => {
    const points =
      write.style.format === 'percent' && before && after && new ExactDecimal(after).minus(before).toFixed();
    const rate = points ? write.change(points) : formatChangeRate({ before, after });
    return `${write.value(before)} → ${write.value(after)}${rate ? ` (${rate})` : ''}`;
  };
  const contributed = (contribution: string): string => {
    const share = new ExactDecimal(contribution).div(change);
    return `contribution ${formatter.change(contribution)}${share.isFinite() ? `, ${formatPercent(share)} of the change` : ''}`;
  };
  const cause = (each: AttributionCause): string =>
    [
      `${member(each)}: ${move(each)}`,
      contributed(each.contribution),
      each.size.before &&
        each.size.after &&
        `its share ${formatPercent(each.size.before)} → ${formatPercent(each.size.after)}`,
      each.rest.before && `the others ${move(each.rest)}`,
      each.effect && `mainly a ${each.effect} effect`,
    ]
      .filter(Boolean)
      .join('; ');
  const days = (period: Period | null | undefined): string =>
    `${period?.start} to ${period && lastDayOfPeriod(period)}`;
  const sides =
    request.kind === 'why'
      ? `from ${days(found.previous)} to ${days(found.period)}`
      : `from ${request.groups
          .toReversed()
          .map((value) => member({ dimension: request.dimension, value: String(value) }))
          .join(' to ')}`;

  const withoutCause = (): string => {
    if (opposed)
      return `Nothing stands out in the direction of the change, so name no cause. Moved the other way: ${cause(opposed)}`;
    if (suspected)
      return `No cause is certain. The likeliest, which must be called uncertain since it may be noise: ${cause(suspected)}`;
    return 'Nothing stands out: no member moved beyond what its size and normal noise explain, so name no cause';
  };
  return [
    `${label(request.metric)}, ${sides}: ${move(found)}, change ${formatter.change(change)}`,
    ...(isPremiseWrong(found) ? ['The question assumes a change in a direction that did not happen'] : []),
    ...(perDay ? [`Per day (${perDay.days[0]} days, then ${perDay.days[1]} days): ${move(perDay)}`] : []),
    ...found.parts.map((part) => {
      const own = move(part, createMetricFormatter(names[part.metric] ?? {}, [part.before, part.after]));
      return `Part ${label(part.metric)}: ${own}${part.contribution ? `; ${contributed(part.contribution)}` : ''}`;
    }),
    `Dimensions examined: ${found.examined.map(label).join(', ') || 'none'}`,
    ...(causes.length > 0 ? causes.map((each) => `Stands out: ${cause(each)}`) : [withoutCause()]),
    ...(drilled && causes[0] ? [`Stands out within ${member(causes[0])}: ${cause(drilled)}`] : []),
    ...(effects ? [`Mix effect ${formatter.change(effects.mix)}; rate effect ${formatter.change(effects.rate)}`] : []),
    ...found.steps
      .filter(({ kind, standsOut }) => kind !== 'overlap' && !standsOut)
      .map(({ kind, path, contribution, ...step }) => {
        const name = `${kind === 'rest' ? 'The rest of ' : ''}${path.map(member).join(', ') || 'the members'}`;
        return `Not a cause: ${name}: ${move(step)}; ${contributed(contribution)}`;
      }),
    ...caveatFacts(found.caveats),
  ];
}

/** True if the user asked why the metric fell and it did not fall, or why it rose and it did not rise. */
export function isPremiseWrong({ request, change }: Pick<Attribution, 'request' | 'change'>): boolean {
  if (request.kind !== 'why' || !request.assumed) return false;
  return new ExactDecimal(change).comparedTo(0) !== (request.assumed === 'up' ? 1 : -1);
}
