import type { Access } from '../../access/access.js';
import type { DataBriefing, RecallResult } from '../../catalog/recall/recall-result.js';
import { pluckNames } from '../../semantic/schema-lookup.js';
import { phraseKey } from '../../text/atoms.js';
import {
  earlierQuestionSources,
  findFollowUpBase,
  type HistoryEntry,
  historyQuestionSources,
  historyReplySources,
  type ThreadHistory,
  withoutReply,
} from '../history.js';
import {
  dimensionSources,
  exampleSources,
  joinSources,
  labelSources,
  mentionSources,
  metricSources,
  passageSources,
  preferenceSources,
  profiledJoinColumns,
  tableRowSources,
  tableSources,
  termSources,
  valueSources,
} from '../provenance/list-sources.js';
import { type GroupReaders, keepVisible, type Provenance } from '../provenance/provenance.js';
import { questionWords } from '../request-texts.js';
import type { AgentState } from '../state.js';
import type { PromptMaterial } from './prompt-material.js';

/** Whether code can tell that what the group may see is not enough for this question. */
export async function needsOwnView(
  state: AgentState,
  { recalled, passages, history, previous }: PromptMaterial,
  group: GroupReaders,
  reader: Access,
): Promise<boolean> {
  const base = group.isThreadReply ? findFollowUpBase(history) : undefined;
  const needed = [
    ...state.thread.preferences.flatMap(preferenceSources),
    ...passages.flatMap(passageSources),
    ...recalled.mentioned.flatMap((mention) => mentionSources(mention, reader)),
    ...(base ? [...historyReplySources(base), ...(previous?.provenance ?? [])] : []),
  ];
  return !(await group.maySee(needed)) || namesPrivateData(questionWords(state), recalled, group, reader);
}

/** Whether a word of the question names something whose definition or rows are private, and nothing that is shared. */
async function namesPrivateData(
  question: string,
  { tables, metrics, dimensions, terms }: RecallResult,
  group: GroupReaders,
  reader: Access,
): Promise<boolean> {
  const keyOf = (text: string): string => ` ${phraseKey(text.replaceAll('_', ' '))} `.replace(/s /g, ' ');
  const words = keyOf(question);
  const isShared = new Map<string, boolean>();
  async function note(names: readonly string[], sources: () => Provenance): Promise<void> {
    for (const key of names.map(keyOf).filter((each) => words.includes(each)))
      isShared.set(key, isShared.get(key) || (await group.maySee(sources())));
  }
  const rowsOf = (table: string): Provenance => tableRowSources(table, [], reader);
  for (const metric of metrics)
    await note(metric.names, () => [...metricSources(metric), ...metric.parts.flatMap(({ table }) => rowsOf(table))]);
  for (const each of dimensions) await note(each.names, () => [...dimensionSources(each), ...rowsOf(each.table)]);
  for (const term of terms) await note(term.names, () => termSources(term));
  for (const { name, path, columns } of tables) {
    await note([path[1]], () => rowsOf(name));
    // The columns of a private table are often everyday words, such as "note".
    if (await group.maySee(tableSources(name, [])))
      for (const column of columns) await note([column.name], () => tableSources(name, [column.name]));
  }
  return [...isShared.values()].includes(false);
}

/** The material without what someone in the group may not see. */
export async function narrowToGroup(
  { recalled, passages, history, previous }: PromptMaterial,
  group: GroupReaders,
  reader: Access,
): Promise<PromptMaterial> {
  const narrowed = await narrowHistory(history, group);
  const keepsLastQuery = narrowed.recent.at(-1) === history.recent.at(-1);
  return {
    recalled: {
      ...recalled,
      ...(await narrowBriefing(recalled, group, reader)),
      mentioned: await keepVisible(recalled.mentioned, (mention) => mentionSources(mention, reader), group),
      stable: await narrowBriefing(recalled.stable, group, reader),
      varying: await narrowBriefing(recalled.varying, group, reader),
    },
    passages: await keepVisible(passages, passageSources, group),
    history: narrowed,
    previous: previous && keepsLastQuery && (await group.maySee(previous.provenance)) ? previous : undefined,
  };
}

async function narrowHistory(history: ThreadHistory, group: GroupReaders): Promise<ThreadHistory> {
  const recent: HistoryEntry[] = [];
  for (const entry of await keepVisible(history.recent, historyQuestionSources, group))
    recent.push((await group.maySee(historyReplySources(entry))) ? entry : withoutReply(entry));
  return (await group.maySee(earlierQuestionSources(history))) ? { ...history, recent } : { recent, earlier: [] };
}

export async function narrowBriefing(
  briefing: DataBriefing,
  group: GroupReaders,
  reader: Access,
): Promise<DataBriefing> {
  const tables: DataBriefing['tables'][number][] = [];
  for (const table of await keepVisible(briefing.tables, ({ name }) => tableSources(name, []), group))
    tables.push({
      ...table,
      columns: await keepVisible(table.columns, ({ name }) => tableSources(table.name, [name]), group),
      primaryKey: (await group.maySee(tableSources(table.name, table.primaryKey))) ? table.primaryKey : [],
    });
  const profiles: DataBriefing['profiles'][number][] = [];
  for (const profile of await keepVisible(
    briefing.profiles,
    ({ table }) => tableRowSources(table, [], reader),
    group,
  )) {
    const rowsIn = (columns: readonly { name: string }[]): Provenance =>
      tableRowSources(profile.table, pluckNames(columns), reader);
    const columns = (await group.maySee(rowsIn(profile.columns)))
      ? profile.columns
      : await keepVisible(profile.columns, (column) => rowsIn([column]), group);
    profiles.push({ ...profile, columns });
  }
  const joins: DataBriefing['joins'][number][] = [];
  for (const join of await keepVisible(briefing.joins, joinSources, group)) {
    if (await group.maySee(valueSources(profiledJoinColumns(join), reader))) joins.push(join);
    else if (!join.found) joins.push({ ...join, profile: undefined });
  }
  const dimensions: DataBriefing['dimensions'][number][] = [];
  for (const each of await keepVisible(briefing.dimensions, dimensionSources, group))
    dimensions.push((await group.maySee(labelSources(each, reader))) ? each : { ...each, values: {} });
  return {
    tables,
    joins,
    profiles,
    metrics: await keepVisible(briefing.metrics, metricSources, group),
    dimensions,
    terms: await keepVisible(briefing.terms, termSources, group),
    examples: await keepVisible(briefing.examples, (example) => exampleSources(example, reader), group),
  };
}
