import type { Datasource } from '../../datasources/datasource.js';
import type { Table } from '../../datasources/schema.js';
import type { Calendar } from '../../time/period.js';
import { loadModel } from '../load-model.js';
import type { Join } from '../model.js';
import { dimensionsOf } from './dimensions.js';
import { type Draft, draftText, joinEntries, type TableDraft } from './draft.js';
import { joinsByName } from './joins.js';
import { metricsOf } from './metrics.js';
import { nameAll } from './naming.js';
import { type Profile, profilesOf } from './profile.js';
import { fullReader, prove } from './prove.js';
import { revenueOf } from './revenue.js';
import { subjectsOf } from './subject.js';
import { sampleTables, surveyWith } from './survey.js';

/** A person has to read the file, and the first question reads the values of every dimension. */
export const mostTablesModelled = 40;

/** A first model of these tables, from their names, keys and first rows. Every definition in it has been run. */
export async function draftModel(tables: readonly Table[], datasource: Datasource, calendar: Calendar): Promise<Draft> {
  const schema = await datasource.schema();
  const bare = loadModel(undefined, schema, datasource.dialect);
  const survey = surveyWith(fullReader(datasource, schema, bare));
  const subjects = subjectsOf(tables, await sampleTables(tables, survey));
  const guessed = await joinsByName(subjects, survey);
  const joins = [...bare.joins, ...guessed];
  const profiles = profilesOf(subjects, joins);
  const byTable = new Map(profiles.map((profile) => [profile.table, profile]));
  const parentOf = ({ parent }: Profile): Profile | undefined => parent && byTable.get(parent.table);

  // A view beside tables mostly shows their data again, under names that would compete with theirs.
  const modelled = profiles.filter(({ table }) => table.kind === profiles[0]?.table.kind).slice(0, mostTablesModelled);
  const measured = await Promise.all(modelled.map((profile) => metricsOf(profile, parentOf(profile), survey)));
  const dimensions = await dimensionsOf(modelled, survey);
  const metrics = [...(await revenueOf(measured, survey)), ...measured.flatMap((each) => each.metrics)];
  const entries = profiles.map((profile) => [
    profile.table.name,
    { ...(modelled.includes(profile) && described(profile, parentOf(profile))), ...guarded(profile, new Set(guessed)) },
  ]);
  const draft = { tables: Object.fromEntries(entries), ...nameAll(metrics, dimensions, { ...bare, joins }) };
  return (await prove<Draft>(draft, (content) => draftText(content, ''), datasource, calendar)).kept;
}

function described({ noun, chinese, nature, time, doubtful }: Profile, parent: Profile | undefined): TableDraft {
  const inherited =
    parent?.time && parent.nature === 'event' ? `${parent.table.name}.${parent.time.column.name}` : undefined;
  const choices = doubtful.map(({ column }) => column.name);
  return {
    note: choices.length > 0 ? `To ask by period, choose its time: ${choices.join(' or ')}.` : undefined,
    names: nature === 'link' ? [] : [noun, chinese ?? []].flat().filter(Boolean),
    time: nature === 'thing' ? undefined : (inherited ?? time?.column.name),
  };
}

/** What grants depend on, and so what every table gets: row rules follow joins, and sensitive columns are masked. */
function guarded({ table, exits, entries, sensitive }: Profile, guessed: ReadonlySet<Join>): TableDraft {
  const declared = [table.primaryKey, ...table.uniqueKeys].map((key) => key.join());
  const columns = [...sensitive].map(([column, why]) => [
    column,
    { note: why === 'name' ? undefined : `Its values look like ${why}.`, sensitive: true },
  ]);
  const key = entries.find((join) => guessed.has(join) && !declared.includes(join.references.join()))?.references;
  return {
    key: key && [...key],
    joins: joinEntries(exits.filter((join) => guessed.has(join))),
    columns: Object.fromEntries(columns),
  };
}
