import { describeGrants } from '../access/describe-grants.js';
import { readRoster, unrestricted } from '../access/roster.js';
import { ConfigError, type Mistake } from '../config/diagnostic.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { Desk } from '../conversation/desk.js';
import { Problem } from '../problem.js';
import { checkModel } from '../semantic/check-model.js';
import { calendarAt } from '../time/calendar.js';
import type { Agent } from './agent.js';

export interface Item {
  readonly level: 'ok' | 'note' | 'error';
  readonly text: string;
}

/** Tries everything that the config declares, and reports each mistake with its file and line. */
export async function* checkWorkspace({ config, locate }: LoadedConfig, desk: Desk): AsyncGenerator<Item> {
  const { workspace } = desk;
  const seen = new Set<string>();
  async function* attempt(path: Mistake['path'], work: () => Promise<Item[]>): AsyncGenerator<Item> {
    try {
      yield* await work();
    } catch (error) {
      const diagnostics =
        error instanceof ConfigError ? error.diagnostics : [locate({ path, message: (error as Error).message })];
      for (const text of new ConfigError(diagnostics).message.split('\n')) {
        if (!seen.has(text)) yield { level: 'error', text };
        seen.add(text);
      }
    }
  }

  for (const name of Object.keys(config.datasources)) {
    yield* attempt(['datasources', name], async () => {
      const datasource = await workspace.datasource(name);
      return [
        ok(`Datasource ${name}: ${datasource.dialect.name}, ${(await datasource.schema()).tables.length} tables`),
      ];
    });
  }
  for (const [name, { from }] of Object.entries(config.groups)) {
    if (!from) continue;
    yield* attempt(['groups', name, 'from'], async () => [
      ok(`Group ${name}: ${(await readRoster(await workspace.datasource(from.datasource), from.sql)).size} people`),
    ]);
  }
  for (const [name, { approval }] of Object.entries(config.agents)) {
    let agent: Agent | undefined;
    yield* attempt(['agents', name], async () => {
      agent = await workspace.agent(name);
      return grantItems(agent);
    });
    yield* attempt(['agents', name], async () =>
      agent ? [await runModel(agent, calendarAt(desk.now(), config))] : [],
    );
    for (const [index, approver] of approval.approvers.entries()) {
      yield* attempt(['agents', name, 'approval', 'approvers', index], async () => [await reach(approver, desk)]);
    }
  }
}

async function runModel(
  { name, config, schema, model, datasource }: Agent,
  calendar: ReturnType<typeof calendarAt>,
): Promise<Item> {
  const { dialect, timezone: dataTimezone } = datasource;
  const access = unrestricted(schema, model, dialect);
  if (config.semantic) {
    const run = (sql: string): Promise<unknown> => datasource.run(access.guard(sql, 'defined'), { maxRows: 1 });
    await checkModel(config.semantic, { model, schema, dialect, calendar, dataTimezone }, run);
  }
  return ok(
    `Agent ${name}: ${model.metrics.length} metrics, ${model.dimensions.length} dimensions and ${model.examples.length} examples run`,
  );
}

function grantItems({ name, config, schema, model, datasource }: Agent): Item[] {
  const { grants, guessed } = describeGrants(config.access, schema, model, datasource.dialect);
  const listing = (title: string, names: readonly string[]): Item[] =>
    names.length > 0 ? [{ level: 'note', text: `Agent ${name}: ${title}: ${names.join(', ')}` }] : [];
  const columns = (some: readonly { table: string; column: string }[]): string[] =>
    some.map(({ table, column }) => `${table}.${column}`);
  return [
    ...listing(
      'masked because of their names',
      columns(guessed.filter(({ sensitivity }) => sensitivity === 'personal')),
    ),
    ...listing('hidden because of their names', columns(guessed.filter(({ sensitivity }) => sensitivity === 'secret'))),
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

async function reach(approver: string, { people, channels, workspace }: Desk): Promise<Item> {
  const references = await people.expand([approver]);
  if (references.length === 0) throw new Problem('bad_request', 'The group has no members.');
  // With no bot, requests can only be decided in the playground.
  const roles =
    channels.size === 0 ? Object.values(workspace.config().playground.roles).map((email) => email.toLowerCase()) : [];
  const lost: string[] = [];
  for (const reference of references.filter((each) => !roles.includes(each))) {
    const found = await Promise.all(
      [...channels].map(([bot, { directory }]) => people.peopleIn({ bot, directory }, reference)),
    );
    if (found.flat().length === 0) lost.push(reference);
  }
  if (lost.length > 0)
    throw new Problem(
      'bad_request',
      `No bot can reach ${lost.join(', ')}. Check the address or id, and that the app may see them.`,
    );
  return ok(`Approver ${approver} can be reached`);
}

function ok(text: string): Item {
  return { level: 'ok', text };
}
