import type { Calendar } from '../../../text/periods/period.js';
import type { SemanticModelDraft, TableDraft } from '../model-draft.js';
import type { TableOutline } from '../profiling/table-outline.js';
import { holdsTime } from '../profiling/table-timing.js';
import type { Proposals } from './proposal-schema.js';
import { isUsableName, type NameClaim, settleNames } from './settle-names.js';

interface MergeContext {
  readonly outlines: readonly TableOutline[];
  /** The keys of the metrics that come from the company's own SQL. They only gain names. */
  readonly fixed: readonly string[];
  readonly calendar: Calendar;
}

type FieldProposal = Proposals['metrics' | 'dimensions'][number];
type FieldDraft = SemanticModelDraft['metrics'][string] & SemanticModelDraft['dimensions'][string];

const proposedNote = 'Proposed by the language model.';
const definingKeys = [
  'table',
  'sql',
  'filter',
  'time',
  'overTime',
  'between',
  'per',
  'having',
  'formula',
  'via',
] as const;

/** The draft with the LLM's proposals in it, none of which has been run yet. */
export function mergeProposals(
  draft: SemanticModelDraft,
  proposals: Proposals,
  context: MergeContext,
): SemanticModelDraft {
  const { calendar, fixed } = context;
  const metrics = mergeSection(draft.metrics, proposals.metrics, fixed);
  // The two calls do not see each other's keys.
  const ownKeys = proposals.dimensions.map((each) =>
    metrics.some(({ key }) => key === each.key) ? { ...each, key: `by_${each.key}` } : each,
  );
  const dimensions = mergeSection(draft.dimensions, ownKeys, []);
  const names = settleNames([...metrics, ...dimensions.map((each) => ({ ...each, isDimension: true }))], calendar);
  const named = (section: typeof metrics, offset: number): Record<string, FieldDraft> =>
    Object.fromEntries(section.map(({ key, entry }, at) => [key, { names: names[offset + at], ...entry }]));
  const byKey = <Entry extends { key: string; names: string[] }>(
    entries: readonly Entry[],
  ): Record<string, Omit<Entry, 'key'>> =>
    Object.fromEntries(
      entries.map(({ key, ...entry }) => [
        key,
        { ...entry, names: entry.names.filter((name) => isUsableName(name, calendar)) },
      ]),
    );
  return {
    tables: mergeTables(draft.tables, proposals.tables, context),
    metrics: named(metrics, 0),
    dimensions: named(dimensions, metrics.length),
    funnels: byKey(proposals.funnels),
    retention: byKey(proposals.retention),
    overviews: byKey(proposals.overviews),
  };
}

/** Proposed entries come first, in the LLM's order, since it lists the main ones first. */
function mergeSection(
  section: Readonly<Record<string, FieldDraft>>,
  proposals: readonly FieldProposal[],
  fixed: readonly string[],
): (NameClaim & { key: string; entry: FieldDraft })[] {
  const drafted = new Map(Object.entries(section));
  const proposed = new Map(proposals.map((each) => [each.key, each]));
  return [...new Set([...proposed.keys(), ...drafted.keys()])].flatMap((key) => {
    const { key: _key, names: offered = [], drop, ...changes } = proposed.get(key) ?? { key };
    const { names: own = [], ...entry } = drafted.get(key) ?? {};
    const written: FieldDraft = changes;
    if (fixed.includes(key))
      return {
        key,
        own,
        offered,
        author: 'company',
        entry: { target: written.target, better: written.better, ...entry },
      };
    const isRedefined = definingKeys.some(
      (name) => name in written && String(written[name]) !== String((entry as FieldDraft)[name] ?? ''),
    );
    if (drop || (!isRedefined && !drafted.has(key))) return [];
    if (!isRedefined) return { key, own, offered, entry: { ...entry, ...written } };
    const isWhole = written.formula !== undefined || (written.table !== undefined && written.sql !== undefined);
    const rest = isWhole ? { target: (entry as FieldDraft).target } : { ...entry, description: undefined };
    return {
      key,
      own: offered.length > 0 ? [] : own,
      offered,
      author: 'llm',
      entry: { ...rest, ...written, note: proposedNote },
    };
  });
}

function mergeTables(
  tables: SemanticModelDraft['tables'],
  proposals: Proposals['tables'],
  { outlines, calendar }: MergeContext,
): SemanticModelDraft['tables'] {
  const entries = Object.entries(tables).map(([name, entry]) => ({
    name,
    entry,
    proposal: proposals.find(({ table }) => table === name),
    outline: outlines.find(({ table }) => table.name === name),
  }));
  const names = settleNames(
    entries.map(({ entry, proposal }) => ({ own: entry.names ?? [], offered: proposal?.names ?? [] })),
    calendar,
  );
  const isTime = (table: string, time: string): boolean =>
    outlines.some((each) =>
      each.fields.some(
        (field) => holdsTime(field) && [time, `${table}.${time}`].includes(`${each.table.name}.${field.column.name}`),
      ),
    );
  return Object.fromEntries(
    entries.map(({ name, entry, proposal, outline }, at): [string, TableDraft] => {
      if (!proposal || !outline) return [name, entry];
      const { description, time, title, details, columns = [] } = proposal;
      const notes = columns
        .filter(({ column }) => outline.table.columns.some((each) => each.name === column))
        .map(({ column, names: words = [], ...rest }) => [
          column,
          // A unit or a label that a name or a comment gives is surer than the LLM's.
          {
            names: words.filter((word) => isUsableName(word, calendar)),
            ...rest,
            ...withoutUnset(entry.columns?.[column]),
          },
        ]);
      const isNewTime = time !== undefined && !outline.table.partitioning && isTime(name, time);
      const timing = isNewTime ? { time, note: undefined } : {};
      return [
        name,
        {
          ...entry,
          names: names[at],
          description,
          ...timing,
          title,
          details,
          columns: { ...entry.columns, ...Object.fromEntries(notes) },
        },
      ];
    }),
  );
}

function withoutUnset(entry: object = {}): object {
  const isSet = (value: unknown): boolean =>
    typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : value !== undefined;
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => isSet(value)));
}
