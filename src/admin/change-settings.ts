import type { Desk } from '../conversation/desk.js';
import { forgetAgent } from '../learning/forget-agent.js';
import type { Draft } from './draft.js';
import { faultsOf, Refusal, refusal } from './refusal.js';
import { allSettings, isDeclared, keyOf, type Setting, type SettingName, settingsIn } from './settings.js';
import { recordChange, type Standing } from './standing.js';
import { seal } from './vault.js';
import { vetDraft } from './vet-draft.js';

/** Saves a draft that passes its trial and puts it into effect, or throws a `Refusal` and changes nothing. */
export async function saveSetting(desk: Desk, by: Standing, draft: Draft): Promise<void> {
  const { section, name, fields, secrets, before } = draft;
  const config = desk.workspace.config();
  const sealed = Object.fromEntries(Object.entries(secrets).map(([field, secret]) => [field, seal(config, secret)]));
  const setting = { section, name, fields, sealed };
  const taken = refusal('taken', 'name', name);
  if (!before && (await settingsIn(desk.store).get(keyOf(draft)))) throw taken;
  await vetDraft(desk, draft);

  await desk.store.together(async (store) => {
    if (before) await settingsIn(store).put(keyOf(setting), setting);
    else if (!(await settingsIn(store).create(keyOf(setting), setting))) throw taken;
    await recordChange(store, by, actionOf(before ? 'change' : 'add', draft), changesIn(draft), agentOf(draft));
  });
  await takeEffect(desk);
}

/** Refuses while anything still needs it. A bot's bindings go with it. */
export async function removeSetting(desk: Desk, by: Standing, which: SettingName): Promise<void> {
  const { section, name } = which;
  const shadowed = isDeclared(desk.workspace.declared(), which);
  if (!(await settingsIn(desk.store).get(keyOf(which))))
    throw refusal(shadowed ? 'in_file' : 'missing', undefined, name);
  const bindings = shadowed ? [] : await desk.store.bindings.all();
  const users = shadowed ? [] : usersOf(which, await allSettings(desk.store));
  if (users.length > 0) throw refusal('in_use', undefined, users.join(', '));
  const chats = bindings.filter(({ agent }) => section === 'agents' && agent === name);
  if (chats.length > 0)
    throw refusal('bound', undefined, chats.map(({ bot, chatId }) => `${bot} ${chatId}`).join(', '));

  await desk.store.together(async (store) => {
    await settingsIn(store).remove(keyOf(which));
    for (const binding of bindings)
      if (section === 'bots' && binding.bot === name) await store.bindings.set(binding, undefined);
    if (section === 'agents' && !shadowed) await forgetAgent(store, name);
    await recordChange(store, by, actionOf('remove', which), name, agentOf(which));
  });
  await takeEffect(desk);
}

/** The file can name only what it declares itself, so only other settings can need this one. */
function usersOf({ section, name }: SettingName, settings: readonly Setting[]): string[] {
  const field = section === 'datasources' ? 'datasource' : section === 'agents' && 'agent';
  return settings.filter(({ fields }) => field && fields[field] === name).map((user) => user.name);
}

async function takeEffect({ workspace }: Desk): Promise<void> {
  await workspace.follow().catch((error: unknown) => {
    throw new Refusal([{ reason: 'not_in_effect' }, ...faultsOf(error)]);
  });
}

function actionOf(verb: string, { section }: SettingName): string {
  return `${verb}_${section.slice(0, -1)}`;
}

function agentOf({ section, name }: SettingName): string | undefined {
  return section === 'agents' ? name : undefined;
}

/** The fields that changed, with the whole of any rule about who sees what. */
function changesIn({ name, fields, carried, before }: Draft): string {
  const changed = Object.keys({ ...before?.fields, ...fields }).filter(
    (field) => before?.fields[field] !== fields[field],
  );
  const rules = changed.filter((field) => field === 'access' || field === 'approval');
  return [
    `${name} (${[...changed, ...Object.keys(carried)].join(', ')})`,
    ...rules.map((field) => `${field}:\n${fields[field] ?? ''}`),
  ].join('\n');
}
