import { Problem } from '../../base/problem.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import type { Config } from '../config/config.js';
import type { Workspace } from '../workspace/workspace.js';
import type { AdminAction } from './console-role.js';
import { auditAdminChange, type ConsoleRole } from './console-role.js';
import { deleteAgentData } from './delete-agent-data.js';
import { FormError, formError, toFormIssues } from './form-error.js';
import { encryptSecret } from './secret-encryption.js';
import type { SettingDraft } from './setting-draft.js';
import { recordSettingChange } from './setting-history.js';
import {
  agentUses,
  type ConsoleSetting,
  isInConfigFile,
  listSettings,
  type SettingName,
  settingKey,
  settingRecords,
} from './settings.js';
import type { ValidateSettingServices } from './validate-setting-draft.js';
import { validateSettingDraft } from './validate-setting-draft.js';

export interface SaveSettingServices extends ValidateSettingServices {
  readonly workspace: ValidateSettingServices['workspace'] & Pick<Workspace, 'reloadSettings'>;
  readonly store: ConversationStore;
}

/** Validates, saves and applies a setting. If it is invalid or stale, throws a `Problem` and changes nothing. */
export async function saveSetting(
  services: SaveSettingServices,
  role: ConsoleRole,
  draft: SettingDraft,
): Promise<void> {
  const { section, name, fields, secrets, previous, revision } = draft;
  const config = services.getConfig();
  const sealed = Object.fromEntries(
    Object.entries(secrets).map(([field, secret]) => [field, encryptSecret(config, secret)]),
  );
  const setting = { section, name, fields, sealed };
  if (isInConfigFile(services.workspace.fileConfig(), draft)) throw formError('in_file', 'name', name);
  // A model's name is its role, so the admin cannot choose another.
  const conflict =
    revision === undefined && section !== 'models'
      ? formError('taken', 'name', name)
      : new Problem('changed_meanwhile');
  if (draft.isStale || (!previous && (await settingRecords(services.store).get(settingKey(draft))))) throw conflict;
  await validateSettingDraft(services, draft);

  await services.store.transaction(async (store) => {
    const [records, key] = [settingRecords(store), settingKey(setting)];
    const written = revision === undefined ? records.create(key, setting) : records.replace(key, setting, revision);
    if (!(await written)) throw conflict;
    await recordSettingChange(store, draft, { role, at: services.now() }, previous?.fields, fields);
    await auditAdminChange(
      store,
      role,
      auditActionName(previous ? 'change' : 'add', draft),
      describeChanges(draft),
      auditAgentName(draft),
    );
  });
  await applySettings(services.workspace);
}

/** Fails while anything still depends on the setting. Removing a bot also removes its chat bindings. */
export async function removeSetting(
  services: {
    workspace: Pick<Workspace, 'fileConfig' | 'reloadSettings'>;
    store: ConversationStore;
    now: () => number;
    getConfig: ValidateSettingServices['getConfig'];
  },
  role: ConsoleRole,
  settingName: SettingName,
  revision: string,
): Promise<void> {
  const { section, name } = settingName;
  const shadowed = isInConfigFile(services.workspace.fileConfig(), settingName);
  const stored = await settingRecords(services.store).get(settingKey(settingName));
  if (!stored) throw formError(shadowed ? 'in_file' : 'missing', undefined, name);
  const bindings = shadowed ? [] : await services.store.bindings.all();
  const dependents = shadowed
    ? []
    : findDependentSettings(settingName, await listSettings(services.store), services.getConfig());
  if (dependents.length > 0) throw formError('in_use', undefined, dependents.join(', '));
  // A binding in the playground, or of a bot that is gone, serves no real chat. It is deleted with the agent.
  const { bots } = services.getConfig();
  const chats = bindings.filter(({ bot, agent }) => section === 'agents' && agent === name && Object.hasOwn(bots, bot));
  if (chats.length > 0)
    throw formError('bound', undefined, chats.map(({ bot, chatId }) => `${bot} ${chatId}`).join(', '));

  await services.store.transaction(async (store) => {
    if (!(await settingRecords(store).removeUnchanged(settingKey(settingName), revision)))
      throw new Problem('changed_meanwhile');
    await recordSettingChange(store, settingName, { role, at: services.now() }, stored.fields, undefined);
    for (const binding of bindings)
      if (section === 'bots' && binding.bot === name) await store.bindings.remove(binding, binding.agent);
    if (section === 'agents' && !shadowed) await deleteAgentData(store, name);
    await auditAdminChange(store, role, auditActionName('remove', settingName), name, auditAgentName(settingName));
  });
  await applySettings(services.workspace);
}

/** The config file can refer only to its own entries, so only other console settings can depend on this one. */
function findDependentSettings(
  settingName: SettingName,
  settings: readonly ConsoleSetting[],
  { agents, groups }: Config,
): string[] {
  const { section, name } = settingName;
  const field = section === 'datasources' ? 'datasource' : section === 'agents' && 'agent';
  const users = [
    ...settings.filter(({ fields }) => field && fields[field] === name).map((user) => user.name),
    ...Object.entries(agents).flatMap(([user, agent]) => (agentUses(agent, settingName) ? user : [])),
    ...Object.keys(groups).filter((user) => section === 'datasources' && groups[user]?.from?.datasource === name),
  ];
  return [...new Set(users)];
}

async function applySettings(workspace: Pick<Workspace, 'reloadSettings'>): Promise<void> {
  await workspace.reloadSettings().catch((error: unknown) => {
    throw new FormError([{ reason: 'not_in_effect' }, ...toFormIssues(error)]);
  });
}

function auditActionName(verb: 'add' | 'change' | 'remove', { section }: SettingName): AdminAction {
  const nouns = { datasources: 'datasource', models: 'model', agents: 'agent', bots: 'bot', groups: 'group' } as const;
  return `${verb}_${nouns[section]}`;
}

function auditAgentName({ section, name }: SettingName): string | undefined {
  return section === 'agents' ? name : undefined;
}

/** Lists the changed fields, and the full text of changed grants, approval rules and groups. */
function describeChanges({ name, fields, sealedNewSecrets, previous }: SettingDraft): string {
  const changed = Object.keys({ ...previous?.fields, ...fields }).filter(
    (field) => previous?.fields[field] !== fields[field],
  );
  const rules = changed.filter((field) => ['access', 'approval', 'definition'].includes(field));
  return [
    `${name} (${[...changed, ...Object.keys(sealedNewSecrets)].join(', ')})`,
    ...rules.map((field) => `${field}:\n${fields[field] ?? ''}`),
  ].join('\n');
}
