import type { Mistake } from '../../config/diagnostic.js';
import { withoutPath } from '../../config/without-path.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { Calendar } from '../../time/period.js';
import { type Draft, draftText, joinEntries, type TableDraft } from '../draft/draft.js';
import { nameAll } from '../draft/naming.js';
import { prove } from '../draft/prove.js';
import type { SemanticModel } from '../model.js';
import { routeBetween, toOneSteps } from '../route.js';
import { type Conversion, type Omission, withJoins } from './conversion.js';

export interface Imported {
  readonly draft: Draft;
  readonly omissions: readonly Omission[];
  /** If there was a database to load it against. */
  readonly model?: SemanticModel;
}

/** The database to try the definitions on, and what the agent's present model says that grants depend on. */
export interface Trial {
  readonly datasource: Datasource;
  readonly calendar: Calendar;
  readonly guarded: Draft['tables'];
}

/** Names what was converted and, given a database, keeps only what runs there and joins as the source did. */
export async function finish(conversion: Conversion, trial?: Trial): Promise<Imported> {
  const source = withJoins(conversion.joins);
  const named = nameAll(conversion.metrics, conversion.dimensions, source);
  const origins = new Map<string, string | undefined>([
    ...Object.keys(named.metrics).map((key, at) => [`metrics,${key}`, conversion.metrics[at]?.what] as const),
    ...Object.keys(named.dimensions).map((key, at) => [`dimensions,${key}`, conversion.dimensions[at]?.what] as const),
  ]);
  const omissions = [...conversion.omissions];
  const note = ({ path, message }: Mistake): number =>
    omissions.push({ what: origins.get(path.slice(0, 2).join()) ?? path.slice(1).join(' '), why: message });
  let draft: Draft = { tables: tablesOf(conversion, trial?.guarded ?? {}), ...named };
  if (!trial) return { draft, omissions };

  for (;;) {
    const { kept, model, mistakes } = await prove(
      draft,
      (each) => draftText(each, ''),
      trial.datasource,
      trial.calendar,
    );
    const astray = strayed(model, source);
    for (const mistake of [...mistakes, ...astray]) note(mistake);
    if (astray.length === 0) return { draft: kept, omissions, model };
    draft = astray.reduce((rest, { path }) => withoutPath(rest, path), kept);
  }
}

function tablesOf({ tables, joins }: Conversion, guarded: Draft['tables']): Draft['tables'] {
  const entries = [...new Set([...Object.keys(tables), ...Object.keys(guarded)])].map((name): [string, TableDraft] => {
    const key =
      joins.find(({ to }) => to === name)?.references ??
      joins.find(({ from, oneToOne }) => from === name && oneToOne)?.columns;
    const own = joinEntries(joins.filter(({ from }) => from === name));
    const kept = guarded[name];
    return [name, { ...tables[name], ...kept, key: kept?.key ?? (key && [...key]), joins: { ...kept?.joins, ...own } }];
  });
  return Object.fromEntries(entries);
}

/** The database's own foreign keys can open a shorter way between two tables, which leads to other rows. */
function strayed(model: SemanticModel, source: SemanticModel): Mistake[] {
  const wayIn = (graph: SemanticModel, from: string, to: string): string | undefined =>
    toOneSteps(routeBetween(graph, from, to))
      ?.map((step) => `${step.columns} ${step.to}`.toLowerCase())
      .join();
  const homes = [...new Set(model.metrics.flatMap((metric) => (metric.kind === 'table' ? metric.table : [])))];
  const members = [
    ...model.metrics.flatMap((metric) => (metric.kind === 'table' ? { section: 'metrics', ...metric } : [])),
    ...model.dimensions.map((dimension) => ({ section: 'dimensions', ...dimension })),
  ];
  return members.flatMap(({ section, name, table, reads }) => {
    const read = reads.find((ref) => wayIn(model, table, ref.table) !== wayIn(source, table, ref.table));
    const differs = (home: string): boolean =>
      new Set([wayIn(model, home, table), wayIn(source, home, table)].filter(Boolean)).size > 1;
    const home = section === 'dimensions' ? homes.find(differs) : undefined;
    const [from, to] = read ? [table, read.table] : [home, table];
    return from
      ? {
          path: [section, name],
          message: `The joins here lead from ${from} to ${to} by another way than in the source.`,
        }
      : [];
  });
}
