import { Document, isMap, isScalar, visit, type YAMLMap } from 'yaml';
import type { DimensionEntry, MetricEntry, StepEntry, TableEntry } from '../../semantic/load/model-file.js';
import type { Join } from '../../sql/schema.js';

/** An entry as it will be written, with the comment that goes above it. */
export type WithNote<Entry> = Partial<Entry> & { readonly note?: string };

export type TableDraft = WithNote<Omit<TableEntry, 'joins' | 'columns'>> & {
  readonly joins?: Readonly<Record<string, string>>;
  readonly columns?: Readonly<Record<string, WithNote<TableEntry['columns'][string]>>>;
};

export type FunnelDraft = WithNote<{
  names: string[];
  description: string;
  within: string;
  who: string;
  steps: StepEntry[];
}>;

type SequenceStepDraft = Omit<StepEntry, 'names'>;

/** A semantic model file before it is written. */
export interface SemanticModelDraft {
  readonly tables: Readonly<Record<string, TableDraft>>;
  readonly metrics: Readonly<Record<string, WithNote<MetricEntry>>>;
  readonly dimensions: Readonly<Record<string, WithNote<DimensionEntry>>>;
  readonly funnels?: Readonly<Record<string, FunnelDraft>>;
  readonly retention?: Readonly<
    Record<string, { names: string[]; who: string; start: SequenceStepDraft; back: SequenceStepDraft }>
  >;
  readonly overviews?: Readonly<Record<string, { names: string[]; metrics: string[]; by?: string[] }>>;
}

const sectionComments: Readonly<Record<string, string>> = {
  tables: '`time` is the column that periods apply to. Foreign keys are joins already; `joins` adds the others.',
  metrics: 'What can be asked for. `names` are the words people use; the first in each language is the label.',
  dimensions: 'What metrics can be grouped and filtered by.',
};

export function formatModelDraft(draft: SemanticModelDraft, heading: string): string {
  const document = new Document(withoutBlanks(draft) ?? {}, { aliasDuplicateObjects: false });
  document.commentBefore = toYamlComment(heading);
  visit(document, {
    Seq(_key, list) {
      list.flow = !list.items.some(isMap);
    },
    Pair(_key, { key, value }, path) {
      if (!isScalar(key) || !isMap(value)) return;
      const depth = path.filter(isMap).length;
      const isEntry = depth === 2 || depth === 4;
      const note = depth === 1 ? sectionComments[String(key.value)] : isEntry && takeNote(value);
      if (note) key.commentBefore = toYamlComment(note);
      key.spaceBefore = depth === 1 && (path.at(-1) as YAMLMap).items[0]?.key !== key;
      value.flow = depth === 4;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** The `joins` of one table's entry. */
export function toJoinEntries(joins: readonly Join[]): Record<string, string> {
  return Object.fromEntries(
    joins.map(({ columns, to, references }) => [
      columns.join(', '),
      references.map((column) => `${to}.${column}`).join(', '),
    ]),
  );
}

export function toYamlComment(text: string): string {
  return text
    .split('\n')
    .map((line) => ` ${line.replace(/[\p{Cc}\s]+/gu, ' ')}`.trimEnd())
    .join('\n');
}

function takeNote(entry: YAMLMap): string | undefined {
  const note = entry.get('note') as string | undefined;
  entry.delete('note');
  return note;
}

function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (typeof value !== 'object' || value === null) return value === '' ? undefined : value;
  const kept = Object.entries(value)
    .map(([key, inner]) => [key, withoutBlanks(inner)])
    .filter(([, inner]) => inner !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
