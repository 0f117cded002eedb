import type { Config } from '../config/config.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';
import { Refusal } from './refusal.js';
import { entryOf, type Section, type Values } from './setting-form.js';
import { unseal } from './vault.js';

export const settingsKind = 'settings';

export interface SettingName {
  readonly section: Section;
  readonly name: string;
}

/** A datasource, agent, bot or model that an admin made, kept as typed so that its YAML keeps its comments. */
export interface Setting extends SettingName {
  readonly fields: Values;
  readonly sealed: Values;
}

/** The file's config with what admins have made at run time. The file wins where both have a name. */
export async function withSettings(declared: Config, store: Store): Promise<Config> {
  let config = declared;
  for (const setting of await allSettings(store)) {
    const entry = isDeclared(declared, setting) ? undefined : usableEntry(declared, setting);
    if (entry) config = withEntry(config, setting, entry);
  }
  return config;
}

export function settingsIn(store: Store): Records<Setting> {
  return store.records(settingsKind);
}

export async function allSettings(store: Store): Promise<Setting[]> {
  return [...(await settingsIn(store).all()).values()];
}

export function keyOf({ section, name }: SettingName): string {
  return `${section}:${name}`;
}

export function isDeclared(config: Config, { section, name }: SettingName): boolean {
  return Object.entries(config[section]).some(([each, entry]) => each === name && entry);
}

export function withEntry(config: Config, { section, name }: SettingName, entry: object): Config {
  return { ...config, [section]: { ...config[section], [name]: entry } };
}

/** Those that can be decrypted. */
export function secretsOf(config: Config, sealed: Values): Values {
  return Object.fromEntries(
    Object.entries(sealed).flatMap(([field, text]) => {
      const secret = unseal(config, text);
      return secret === undefined ? [] : [[field, secret]];
    }),
  );
}

/** One that cannot be read, as after a change of key, is left out; the console lists it to be entered again. */
function usableEntry(config: Config, { section, fields, sealed }: Setting): object | undefined {
  const secrets = secretsOf(config, sealed);
  if (Object.keys(secrets).length < Object.keys(sealed).length) return undefined;
  try {
    return entryOf(section, { ...fields, ...secrets });
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
