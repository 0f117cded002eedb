import { getAgentAccessRules } from '../../access/agent-rules.js';
import type { Grant } from '../../access/grants/grant.js';
import { findOverriddenGrants } from '../../access/grants/overridden-grants.js';
import { readGroupRoster, unrestrictedAccess } from '../../access/people/roster.js';
import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { digest } from '../../base/digest.js';
import { Problem, problemMessage } from '../../base/problem.js';
import { isTriedOnFirstRows } from '../../semantic/load/check-model.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import { qualifiedTableName } from '../../sql/names.js';
import { calendarAt } from '../../text/periods/calendar.js';
import type { Config } from '../config/config.js';
import { verifyModelChanges } from '../drafting/verify-model.js';
import type { Workspace } from '../workspace/workspace.js';
import type { SettingName } from './settings.js';

export interface TryChangesServices {
  readonly getConfig: () => Config;
  readonly workspace: Pick<Workspace, 'datasource'>;
  readonly now: () => number;
}

/** Their paths start at the top of the config. */
export interface TriedChanges {
  readonly mistakes: readonly ConfigMistake[];
  readonly warnings: readonly ConfigMistake[];
}

const trialRows = 1000;

/**
 * Runs the definitions, row rules and queries that `edited` has and the serving config does not. Nothing that is read is
 * shown. A mistake in the semantic model is thrown as a `ConfigError`.
 */
export async function trySettingChanges(
  services: TryChangesServices,
  edited: Config,
  { section, name }: SettingName,
): Promise<TriedChanges> {
  if (section === 'agents') return tryAgentChanges(services, edited, name);
  const from = section === 'groups' ? edited.groups[name]?.from : undefined;
  if (!from || digest(from) === digest(services.getConfig().groups[name]?.from)) return { mistakes: [], warnings: [] };
  const read = async (): Promise<unknown> =>
    readGroupRoster(await services.workspace.datasource(from.datasource), from.sql);
  return { mistakes: await mistakesAt([section, name, 'from', 'sql'], read), warnings: [] };
}

async function tryAgentChanges(services: TryChangesServices, edited: Config, name: string): Promise<TriedChanges> {
  const { semantic, access: grants = [], datasource: source = '' } = edited.agents[name] ?? {};
  const serving = services.getConfig().agents[name];
  const before = serving?.datasource === source ? serving : undefined;
  const datasource = await services.workspace.datasource(source);
  if (semantic && semantic !== before?.semantic)
    await verifyModelChanges(semantic, before?.semantic, datasource, calendarAt(services.now(), edited));

  const known = new Set(before?.access?.map((grant) => digest(grant)));
  if (grants.every((grant) => known.has(digest(grant)))) return { mistakes: [], warnings: [] };
  const schema = await datasource.schema();
  const { dialect } = datasource;
  const model = loadSemanticModel(semantic, schema, dialect);
  const { guardTrial } = unrestrictedAccess(schema, model, dialect);
  const { resolveGrant } = getAgentAccessRules(schema, model, dialect);
  const place = ['agents', name, 'access'];
  const mistakes: ConfigMistake[] = [];
  for (const [index, grant] of grants.entries())
    for (const [table, rule] of known.has(digest(grant)) ? [] : resolveGrant(grant).rules) {
      const condition = rule.bind(groupAttributeValues(grant, edited));
      const sql = `SELECT count(*) FROM ${qualifiedTableName(table, dialect)} WHERE ${condition}`;
      const run = (): Promise<unknown> =>
        datasource.run(guardTrial(sql, trialRows, isTriedOnFirstRows), { sample: true });
      mistakes.push(...(await mistakesAt([...place, index, 'rows', table.name], run)));
    }
  const accepted = findOverriddenGrants(before?.access ?? [], schema, model, dialect).map(({ message }) => message);
  const warnings = findOverriddenGrants(grants, schema, model, dialect)
    .filter(({ message, path }) => !accepted.includes(message) || !known.has(digest(grants[Number(path[0])])))
    .map((warning) => ({ ...warning, path: [...place, ...warning.path] }));
  return { mistakes, warnings };
}

/** The values that the grant's groups declare for an attribute. Those of a person or a company table are not known. */
export function groupAttributeValues({ who }: Grant, { groups }: Config): (attribute: string) => string[] {
  const named = Object.entries(groups).filter(([group]) => [who].flat().includes(group));
  return (attribute) => named.flatMap(([, { attributes }]) => new Map(Object.entries(attributes)).get(attribute) ?? []);
}

async function mistakesAt(path: ConfigMistake['path'], run: () => Promise<unknown>): Promise<ConfigMistake[]> {
  try {
    await run();
    return [];
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return [{ path, ...problemMessage(error.detail) }];
  }
}
