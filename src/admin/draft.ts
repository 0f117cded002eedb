import type { Desk } from '../conversation/desk.js';
import { pick, settingForms, splitPassword, type Values } from './setting-form.js';
import { keyOf, type Setting, type SettingName, secretsOf, settingsIn } from './settings.js';
import { canSeal, seal } from './vault.js';

/** A submitted form, with its secrets set apart. */
export interface Draft extends SettingName {
  readonly fields: Values;
  /** Typed now, or kept from before. */
  readonly secrets: Values;
  /** Those that were just typed, sealed, so that a refused form can hold on to them without showing them. */
  readonly carried: Values;
  /** Those of the stored one that still hold. */
  readonly kept: Values;
  /** What it is to replace. */
  readonly before?: Setting;
}

export const carriedField = (field: string): string => `${field}.sealed`;

export async function draftOf(
  { store, workspace }: Desk,
  which: SettingName,
  typed: Values,
  isNew: boolean,
): Promise<Draft> {
  const config = workspace.config();
  const { plain, yaml, secrets: secretFields, destination = '' } = settingForms[which.section];
  const { url, password = '' } = splitPassword(typed.url ?? '');
  const values = { ...typed, url, password: typed.password || password };
  const fields = pick(values, [...plain, ...Object.keys(yaml)]);

  const sealed = Object.fromEntries(secretFields.map((field) => [field, typed[carriedField(field)] ?? '']));
  const fresh = { ...secretsOf(config, pick(sealed, secretFields)), ...pick(values, secretFields) };
  const before = isNew ? undefined : await settingsIn(store).get(keyOf(which));
  // A stored secret never follows a changed address, or one admin could have another's sent to a server of their own.
  const kept = before && before.fields[destination] === fields[destination] ? secretsOf(config, before.sealed) : {};
  const carried = Object.entries(canSeal(config) ? fresh : {}).map(([field, secret]) => [field, seal(config, secret)]);
  return { ...which, fields, secrets: { ...kept, ...fresh }, kept, carried: Object.fromEntries(carried), before };
}
