import { stringify } from 'yaml';
import { describeGrants } from '../../access/describe-grants.js';
import type { AgentConfig } from '../../config/config.js';
import { ConfigError } from '../../config/diagnostic.js';
import { byLine, readYaml, readYamlFile } from '../../config/yaml-file.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { ColumnRef } from '../../datasources/schema.js';
import { prove } from '../../semantic/draft/prove.js';
import { modelFileSchema } from '../../semantic/load/model-file.js';
import { calendarAt } from '../../time/calendar.js';
import type { Calendar } from '../../time/period.js';
import type { Agent } from '../agent.js';
import { attempt, type Bench, counted, type Item, ok } from './item.js';

/** Its model's mistakes and its grants' mistakes, neither hiding the other. */
export async function agentItems(name: string, { workspace, locate, now }: Bench): Promise<Item[]> {
  const all = workspace.config();
  const config = all.agents[name] as AgentConfig;
  const datasource = await workspace
    .datasource(config.datasource)
    .then(async (opened) => (await opened.schema()) && opened)
    // It has been reported where it is declared.
    .catch(() => undefined);
  const ofModel = await attempt(['agents', name, 'semantic'], locate, async () => {
    if (config.semantic) await tryModel(config.semantic, datasource, calendarAt(now(), all));
    return [];
  });
  if (!datasource) return [...ofModel, { level: 'note', text: `Agent ${name}: not tried, for want of its datasource` }];

  const ofAgent = await attempt(['agents', name], locate, async () => {
    if (ofModel.length === 0) return reportOn(await workspace.agent(name));
    await workspace.vet({ ...all, agents: { [name]: { ...config, semantic: undefined } } });
    return [];
  });
  return [...ofModel, ...ofAgent];
}

async function tryModel(file: string, datasource: Datasource | undefined, calendar: Calendar): Promise<void> {
  const { value, locate } = readYaml(file);
  if (!datasource || typeof value !== 'object' || Array.isArray(value)) return void readYamlFile(file, modelFileSchema);
  const { mistakes } = await prove(value as object, stringify, datasource, calendar);
  if (mistakes.length > 0) throw new ConfigError(byLine(mistakes.map(locate)));
}

function reportOn({ name, config, schema, model, datasource }: Agent): Item[] {
  const { grants, guessed } = describeGrants(config.access, schema, model, datasource.dialect);
  const listing = (title: string, names: readonly string[]): Item[] =>
    names.length > 0 ? [{ level: 'note', text: `Agent ${name}: ${title}`, names }] : [];
  const columns = (some: readonly ColumnRef[]): string[] => some.map(({ table, column }) => `${table}.${column}`);
  const open = new Set(
    grants.flatMap(({ unrestricted, limited }) => [...unrestricted, ...limited.map(({ table }) => table)]),
  );
  const guesses = (kind: string): string[] =>
    columns(guessed.filter(({ table, sensitivity }) => open.has(table) && sensitivity === kind));
  const marked = model.tables.flatMap(({ name: table, columns: notes }) =>
    notes.filter(({ sensitive }) => sensitive).map(({ name: column }) => ({ table, column })),
  );
  const { metrics, dimensions, examples } = model;
  return [
    ok(
      `Agent ${name}: ${counted(metrics.length, 'metric')}, ${counted(dimensions.length, 'dimension')} and ${counted(examples.length, 'example')} run`,
    ),
    ...listing('marked sensitive', columns(marked)),
    ...listing('masked because of their names', guesses('personal')),
    ...listing('hidden because of their names', guesses('secret')),
    ...grants.flatMap(({ who, unrestricted, limited, leftOut, revealed }) => [
      ...listing(`${who.join(', ')} can read every row of`, unrestricted),
      ...listing(
        `${who.join(', ')} can read some rows of`,
        limited.map(({ table }) => table),
      ),
      ...listing(`${who.join(', ')} can read unmasked`, columns(revealed)),
      ...listing(`"*" for ${who.join(', ')} leaves out`, leftOut),
    ]),
  ];
}
