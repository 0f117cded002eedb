import type { Metric } from '../../semantic/model.js';
import type { ResultColumn } from '../../sql/result.js';
import { columnNameSuggests, columnNameToWords } from '../../text/column-name-hints.js';
import type { ColumnHint } from './column-hint.js';
import type { TracedMeaning } from './trace-meaning.js';

type ColumnFormat = Pick<ResultColumn, 'format' | 'unit' | 'scale'>;

/** A number column's format: from its source, or else the model's hint, or else the metric that it is named after. */
export function chooseColumnFormat(
  name: string,
  meaning: TracedMeaning,
  hint: ColumnHint | undefined,
  metrics: readonly Metric[],
): ColumnFormat {
  const { format, unit, scale = 1, times = 1, over = 1, isQuotient } = meaning;
  const words = columnNameToWords(name);
  const metric = metrics.find((each) => [each.name, ...each.names].some((word) => columnNameToWords(word) === words));
  const said = hint ? { format: hint.is === 'label' ? undefined : hint.is, unit: hint.unit } : metric;
  const isShare = said
    ? said.format === 'percent'
    : isQuotient && columnNameSuggests(name, 'ratio') && !/\b(ratio|roi)\b/.test(words) && !meaning.unsure;

  const missingScale = Number(((scale * over) / times).toPrecision(6));
  if (format === 'percent' && (times === 1 || times === 100)) return { format, scale: missingScale };
  if ((format ?? unit ?? meaning.scale) !== undefined) {
    const isConverted = missingScale === 1;
    const isStored = times === 1 && over === 1;
    const isConfirmed = said ? said.format === format : !isQuotient && !meaning.fromMetric && namesMoney(name);
    const needsConfirming = meaning.unsure || (meaning.fromMetric && !isConverted);
    if ((isConverted || isStored) && (!needsConfirming || isConfirmed)) return { format, unit, scale: missingScale };
    // The SQL has changed the unit, so only its author can name the new one.
    if (!isShare) return hint && !isStored ? { format: said?.format, unit: hint.unit } : {};
  }
  if (isShare) return times === 1 || times === 100 ? { format: 'percent', scale: 1 / times } : {};
  // Nothing shows that a column is in the unit of the metric that it is named after.
  return hint ? { format: said?.format, unit: hint.unit } : {};
}

function namesMoney(name: string): boolean {
  return columnNameSuggests(name, 'quantity') && !columnNameSuggests(name, 'ratio');
}
