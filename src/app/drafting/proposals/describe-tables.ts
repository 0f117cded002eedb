import { listValues } from '../../../catalog/profile/describe-values.js';
import type { Cell } from '../../../sql/result.js';
import type { SemanticModelDraft } from '../model-draft.js';
import { countValues, type DataProbe } from '../profiling/data-probe.js';
import { keyStem } from '../profiling/join-candidates.js';
import { findLabelFields, type SampledField } from '../profiling/sampled-table.js';
import type { TableOutline } from '../profiling/table-outline.js';
import { holdsTime } from '../profiling/table-timing.js';

/** The tables as a prompt shows them. */
export interface DescribedTables {
  readonly text: string;
  /** The stored values that it lists. */
  readonly codes: ReadonlySet<string>;
}

const maxColumns = 60;
const maxCodes = 20;

/**
 * Shows codes that many rows share and the rough size of numbers, and no value of a single row or a sensitive column.
 * It holds no date or exact count, so the same data gives the same text.
 */
export async function describeTables(
  draft: SemanticModelDraft,
  outlines: readonly TableOutline[],
  probe: DataProbe,
): Promise<DescribedTables> {
  const codes = new Set<string>();
  async function describeColumn(outline: TableOutline, field: SampledField): Promise<string> {
    const { name, nativeType, comment } = field.column;
    const join = outline.outgoingJoins.find(({ columns }) => columns.includes(name));
    const counts = outline.sensitive.has(name) || join ? [] : await readCodes(outline, field, probe);
    for (const [value] of counts) codes.add(value ?? '');
    const rows = counts.reduce((sum, [, count]) => sum + count, 0);
    const facts = [
      `- ${name} ${nativeType.replace(/\(.*/s, '')}`,
      outline.table.primaryKey.includes(name) && 'key',
      join && `→ ${join.to}`,
      outline.sensitive.has(name) ? 'sensitive' : counts.length === 0 && !join && describeCells(outline, field),
      comment && JSON.stringify(comment.slice(0, 200)),
      counts.length > 0 &&
        `{${counts.map(([value, count]) => `${value ?? 'NULL'} ${Math.round((100 * count) / rows)}%`).join(', ')}}`,
    ];
    return facts.filter(Boolean).join(' ');
  }
  const tables = outlines.map(async (outline) => {
    const { name, comment } = outline.table;
    const { names, time, filter } = draft.tables[name] ?? {};
    const heading = JSON.stringify({ table: name, comment, names, time, filter: filter || undefined });
    const columns = await Promise.all(
      outline.fields.slice(0, maxColumns).map((field) => describeColumn(outline, field)),
    );
    return [heading, ...columns].join('\n');
  });
  return { text: (await Promise.all(tables)).join('\n\n'), codes };
}

async function readCodes(outline: TableOutline, field: SampledField, probe: DataProbe): Promise<[Cell, number][]> {
  const { column, profile: sample } = field;
  const mayHoldCodes = sample && (sample.values.length > 0 ? sample.values.length <= maxCodes : sample.isEmpty);
  if (!mayHoldCodes || holdsTime(field) || (outline.category === 'thing' && findLabelFields(outline).includes(field)))
    return [];
  const counts = await countValues(outline.table, field, maxCodes + 2, probe);
  const filled = [...counts].filter(([value]) => value !== null);
  const isShared = filled.reduce((sum, [, count]) => sum + count, 0) >= 2 * filled.length;
  const isListed = filled.length <= maxCodes && listValues(column, counts, false).values.length > 0;
  return isShared && isListed ? [...counts] : [];
}

function describeCells({ ordinaryFields }: TableOutline, field: SampledField): string {
  const { column, profile, values } = field;
  const numbers = values.map(Number).sort((a, b) => a - b);
  const isMeasure = column.type === 'number' && ordinaryFields.includes(field) && keyStem(field) === undefined;
  const median = isMeasure && !profile?.holds && numbers.length >= 10 ? numbers[numbers.length >> 1] : undefined;
  return [
    profile?.holds && `holds ${profile.holds}`,
    median !== undefined && `typically ${Number(median.toPrecision(1))}`,
    profile?.hasNulls && 'has NULLs',
  ]
    .filter(Boolean)
    .join(', ');
}
