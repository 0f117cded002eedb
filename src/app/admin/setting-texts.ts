import { readTextFile } from '../../base/config-file/yaml-file.js';
import { blockYaml, blockYamlItem, indentYaml } from '../../base/config-file/yaml-text.js';
import type { Store } from '../../store/store.js';
import type { Config } from '../config/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { formError } from './form-error.js';
import type { FormValues } from './setting-form.js';
import { isInConfigFile, type SettingName, settingKey, settingRecords } from './settings.js';

export interface SettingTextServices {
  readonly getConfig: () => Config;
  readonly workspace: Pick<Workspace, 'fileConfig'>;
  readonly store: Store;
}

export interface SettingTexts {
  readonly fields: FormValues;
  /** The config file declares it, so the console cannot change it. */
  readonly isInFile: boolean;
}

/** An agent or a group as the console's fields hold it, wherever it is declared. Undefined if there is none. */
export async function findSettingTexts(
  { workspace, store }: SettingTextServices,
  settingName: SettingName,
): Promise<SettingTexts | undefined> {
  const file = workspace.fileConfig();
  if (!isInConfigFile(file, settingName)) {
    const stored = await settingRecords(store).get(settingKey(settingName));
    return stored && { fields: stored.fields, isInFile: false };
  }
  const yaml = (value: unknown): string => (value === undefined ? '' : blockYaml(value));
  const agent = settingName.section === 'agents' && file.agents[settingName.name];
  if (!agent) return { fields: { definition: yaml(file.groups[settingName.name]) }, isInFile: true };
  const { datasource, description = '', instructions = '', semantic, access, approval, ...more } = agent;
  const texts = { access: yaml(access), approval: yaml(approval), more: yaml(more) };
  return {
    fields: { datasource, description, instructions, ...texts, semantic: semantic ? readTextFile(semantic) : '' },
    isInFile: true,
  };
}

export async function requireSettingTexts(services: SettingTextServices, name: SettingName): Promise<SettingTexts> {
  const texts = await findSettingTexts(services, name);
  if (!texts) throw formError('missing', undefined, name.name);
  return texts;
}

/** An agent and all groups as a config file would have them, with their comments. The agent's model is in `modelFile`. */
export async function writeAgentConfig(
  services: SettingTextServices,
  name: string,
  modelFile: string,
): Promise<string> {
  const { fields, isInFile } = await requireSettingTexts(services, { section: 'agents', name });
  const { datasource, description, instructions, semantic, access, approval, more } = fields;
  const nested = (key: string, text: string): string => `${blockYaml(key)}:${indentYaml(`\n${text}`, 2)}`;
  const plain = { datasource, description, instructions, semantic: semantic && modelFile };
  const agent = [
    ...Object.entries(plain).map(([key, value]) => value && blockYamlItem(key, value)),
    access && nested('access', access),
    approval && nested('approval', approval),
    // The file's own entry may hold the secrets of tool servers, and is in version control already.
    !isInFile && more,
  ];
  const groups = await Promise.all(
    Object.keys(services.getConfig().groups).map(async (group) => {
      const texts = await requireSettingTexts(services, { section: 'groups', name: group });
      return nested(group, texts.fields.definition ?? '{}');
    }),
  );
  const sections = [nested('agents', nested(name, agent.filter(Boolean).join('\n')))];
  return `${[...sections, ...(groups.length > 0 ? [nested('groups', groups.join('\n'))] : [])].join('\n')}\n`;
}
