import type { AgentConfig } from '../../agent/agent-config.js';
import type { RecordStore, VersionedRecord } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import type { Config } from '../config/config.js';
import { FormError } from './form-error.js';
import { decryptSecret } from './secret-encryption.js';
import { type FormValues, parseSettingForm, type SettingSection } from './setting-form.js';

export const settingsRecordKind = 'settings';

export interface SettingName {
  readonly section: SettingSection;
  readonly name: string;
}

/** A datasource, agent, bot, model or group that an admin made, kept as typed so that its YAML keeps its comments. */
export interface ConsoleSetting extends SettingName {
  readonly fields: FormValues;
  readonly sealed: FormValues;
}

/** Adds the settings made in the console to the file's config. The file wins when both use the same name. */
export async function mergeConsoleSettings(fileConfig: Config, store: Store): Promise<Config> {
  let config = fileConfig;
  for (const setting of await listSettings(store)) {
    const entry = isInConfigFile(fileConfig, setting) ? undefined : tryParseSetting(fileConfig, setting);
    if (entry) config = withConfigEntry(config, setting, entry);
  }
  return config;
}

export function settingRecords(store: Store): RecordStore<ConsoleSetting> {
  return store.records(settingsRecordKind);
}

export function findStoredSetting(
  store: Store,
  settingName: SettingName,
): Promise<VersionedRecord<ConsoleSetting> | undefined> {
  return settingRecords(store).getVersioned(settingKey(settingName));
}

export async function listSettings(store: Store): Promise<ConsoleSetting[]> {
  return [...(await settingRecords(store).all()).values()];
}

export function settingKey({ section, name }: SettingName): string {
  return `${section}:${name}`;
}

export function isInConfigFile(config: Config, { section, name }: SettingName): boolean {
  return Object.entries(config[section]).some(([each, entry]) => each === name && entry);
}

/** Whether the agent reads this datasource, or names this group. */
export function agentUses({ datasource, access = [], approval }: AgentConfig, { section, name }: SettingName): boolean {
  if (section === 'groups') return [...access.flatMap(({ who }) => who), ...approval.approvers].includes(name);
  return section === 'datasources' && datasource === name;
}

/** `wanted`, with a number after it if the section has that name already. */
export function unusedSettingName(config: Config, section: SettingSection, wanted: string): string {
  let name = wanted;
  for (let count = 2; Object.hasOwn(config[section], name); count++) name = `${wanted}_${count}`;
  return name;
}

export function withConfigEntry(config: Config, { section, name }: SettingName, entry: object): Config {
  return { ...config, [section]: { ...config[section], [name]: entry } };
}

/** Secrets that cannot be decrypted are left out. */
export function decryptSecrets(config: Config, sealed: FormValues): FormValues {
  return Object.fromEntries(
    Object.entries(sealed).flatMap(([field, text]) => {
      const secret = decryptSecret(config, text);
      return secret === undefined ? [] : [[field, secret]];
    }),
  );
}

/**
 * Returns undefined if the setting cannot be read, for example after a key change. The console then asks for it again.
 */
function tryParseSetting(config: Config, { section, fields, sealed }: ConsoleSetting): object | undefined {
  const secrets = decryptSecrets(config, sealed);
  if (Object.keys(secrets).length < Object.keys(sealed).length) return undefined;
  try {
    return parseSettingForm(section, { ...fields, ...secrets });
  } catch (error) {
    if (error instanceof FormError) return undefined;
    throw error;
  }
}
