import { stringify } from 'yaml';
import { describeGrants } from '../../access/grants/describe-grants.js';
import { findOverriddenGrants } from '../../access/grants/overridden-grants.js';
import { findWithheldTables, howToOpenWithheld } from '../../access/grants/withheld-tables.js';
import type { Agent } from '../../agent/agent.js';
import type { AgentConfig } from '../../agent/agent-config.js';
import { ConfigError } from '../../base/config-file/diagnostic.js';
import { readYaml, readYamlFile, sortByLine } from '../../base/config-file/yaml-file.js';
import type { Datasource } from '../../datasources/datasource.js';
import { modelFileSchema } from '../../semantic/load/model-file.js';
import type { ColumnRef } from '../../sql/schema.js';
import { calendarAt } from '../../text/periods/calendar.js';
import type { Calendar } from '../../text/periods/period.js';
import { verifyModelDefinitions } from '../drafting/verify-model.js';
import { type CheckOutcome, runModelChecks } from '../finance/model-checks.js';
import {
  errorItems,
  formatCountWithNoun,
  okItem,
  runSetupCheck,
  type SetupCheckContext,
  type SetupCheckItem,
} from './check-item.js';
import { groupByReason } from './masking-reasons.js';

/** Reports the mistakes in both the semantic model and the grants, so that one does not hide the other. */
export async function checkAgent(
  name: string,
  { workspace, locate, now }: SetupCheckContext,
): Promise<SetupCheckItem[]> {
  const workspaceConfig = workspace.config();
  const config = workspaceConfig.agents[name] as AgentConfig;
  const datasource = await workspace
    .datasource(config.datasource)
    .then(async (opened) => (await opened.schema()) && opened)
    // The datasource check already reports this error.
    .catch(() => undefined);
  const modelErrors = await runSetupCheck(['agents', name, 'semantic'], locate, async () => {
    if (config.semantic) await checkModelFile(config.semantic, datasource, calendarAt(now(), workspaceConfig));
    return [];
  });
  if (!datasource)
    return [...modelErrors, { level: 'note', text: `Agent ${name}: not tried, for want of its datasource` }];

  const agentResults = await runSetupCheck(['agents', name], locate, async () => {
    if (modelErrors.length === 0) {
      await workspace.sampleColumns(name, { maxMs: Number.POSITIVE_INFINITY });
      return describeAgent(await workspace.agent(name));
    }
    await workspace.validate({ ...workspaceConfig, agents: { [name]: { ...config, semantic: undefined } } });
    return [];
  });
  const figures = await runSetupCheck(['agents', name, 'semantic'], locate, async () =>
    config.semantic && modelErrors.length === 0
      ? describeChecks(name, await runModelChecks(config.semantic, datasource, calendarAt(now(), workspaceConfig)))
      : [],
  );
  return [...modelErrors, ...agentResults, ...figures];
}

async function checkModelFile(file: string, datasource: Datasource | undefined, calendar: Calendar): Promise<void> {
  const { value, locate } = readYaml(file);
  if (!datasource || typeof value !== 'object' || Array.isArray(value)) return void readYamlFile(file, modelFileSchema);
  const { mistakes } = await verifyModelDefinitions(value as object, stringify, datasource, calendar);
  if (mistakes.length > 0) throw new ConfigError(sortByLine(mistakes.map(locate)));
}

function describeChecks(name: string, outcomes: readonly CheckOutcome[]): SetupCheckItem[] {
  return outcomes.flatMap(({ check: { metric, from, to, equals }, failure }) =>
    failure ? errorItems([failure]) : okItem(`Agent ${name}: ${metric} from ${from} to ${to} is ${equals}`),
  );
}

function describeAgent({ name, config, schema, model, datasource }: Agent): SetupCheckItem[] {
  const { grants, guessed } = describeGrants(config.access, schema, model, datasource.dialect);
  const listing = (title: string, names: readonly string[]): SetupCheckItem[] =>
    names.length > 0 ? [{ level: 'note', text: `Agent ${name}: ${title}`, names }] : [];
  const columns = (some: readonly ColumnRef[]): string[] => some.map(({ table, column }) => `${table}.${column}`);
  const readableTables = new Set(
    grants.flatMap(({ unrestricted, limited }) => [...unrestricted, ...limited.map(({ table }) => table)]),
  );
  const reasons = (some: typeof guessed, prefix = ''): SetupCheckItem[] =>
    groupByReason(some).flatMap(([reason, names]) => listing(prefix + reason, names));
  const marked = model.tables.flatMap(({ name: table, columns: notes }) =>
    notes.filter(({ sensitive }) => sensitive).map(({ name: column }) => ({ table, column })),
  );
  const { metrics, dimensions, examples } = model;
  return [
    okItem(
      `Agent ${name}: ${formatCountWithNoun(metrics.length, 'metric')}, ${formatCountWithNoun(dimensions.length, 'dimension')} and ${formatCountWithNoun(examples.length, 'example')} run`,
    ),
    ...listing('marked sensitive', columns(marked)),
    ...reasons(guessed.filter(({ table }) => readableTables.has(table))),
    ...grants.flatMap(({ who, computed }) => reasons(computed, `for ${who.join(', ')}, `)),
    ...grants.flatMap(({ who, unrestricted, limited, leftOut, revealed }) => [
      ...listing(`${who.join(', ')} can read every row of`, unrestricted),
      ...listing(
        `${who.join(', ')} can read some rows of`,
        limited.map(({ table }) => table),
      ),
      ...listing(`${who.join(', ')} can read unmasked`, columns(revealed)),
      ...listing(`"*" for ${who.join(', ')} leaves out`, leftOut),
    ]),
    ...findOverriddenGrants(config.access ?? [], schema, model, datasource.dialect).map(
      ({ path, message }): SetupCheckItem => ({
        level: 'note',
        text: `Agent ${name}, grant ${Number(path[0]) + 1}: ${message}`,
      }),
    ),
    ...findWithheldTables(config.access, schema, model, datasource.dialect).flatMap(({ who, tables }) =>
      listing(
        `withheld from ${who.join(', ')}, as no row rule limits them (to open them, ${howToOpenWithheld})`,
        tables,
      ),
    ),
  ];
}
