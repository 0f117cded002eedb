import type { ConversationStore } from '../../conversation/conversation-store.js';
import type { Config } from '../config/config.js';
import { canEncryptSecrets, encryptSecret } from './secret-encryption.js';
import { type FormValues, pickFormValues, settingForms, splitPassword } from './setting-form.js';
import { type ConsoleSetting, decryptSecrets, findStoredSetting, type SettingName } from './settings.js';

/** A submitted form, with its secrets set apart. */
export interface SettingDraft extends SettingName {
  readonly fields: FormValues;
  /** Typed now, or kept from before. */
  readonly secrets: FormValues;
  /** The newly typed secrets, encrypted, so that a rejected form can keep them without showing them. */
  readonly sealedNewSecrets: FormValues;
  /** The stored setting's secrets that still apply. */
  readonly keptSecrets: FormValues;
  /** The stored setting that this draft replaces. */
  readonly previous?: ConsoleSetting;
  /** The revision that the form was opened at. Undefined if the form creates the setting. */
  readonly revision?: string;
  /** The stored setting was changed or deleted after the form was opened. */
  readonly isStale: boolean;
  /** The admin has seen its warnings, and wants it saved. */
  readonly isConfirmed: boolean;
}

export const sealedFieldName = (field: string): string => `${field}.sealed`;

export async function buildSettingDraft(
  { store, getConfig }: { getConfig: () => Config; store: ConversationStore },
  settingName: SettingName,
  submitted: FormValues,
  isNew: boolean,
): Promise<SettingDraft> {
  const config = getConfig();
  const { textFields, yamlFields, secretFields, addressField = '' } = settingForms[settingName.section];
  const { url, password = '' } = splitPassword(submitted.url ?? '');
  const values = { ...submitted, url, password: submitted.password || password };
  const fields = pickFormValues(values, [...textFields, ...Object.keys(yamlFields)]);

  const sealed = Object.fromEntries(secretFields.map((field) => [field, submitted[sealedFieldName(field)] ?? '']));
  const newSecrets = {
    ...decryptSecrets(config, pickFormValues(sealed, secretFields)),
    ...pickFormValues(values, secretFields),
  };
  const revision = isNew ? undefined : (submitted.revision ?? '');
  const stored = isNew ? undefined : await findStoredSetting(store, settingName);
  const before = stored?.value;
  // Drop stored secrets when the address changes. Otherwise an admin could send another admin's secret to their own
  // server.
  const kept =
    before && before.fields[addressField] === fields[addressField] ? decryptSecrets(config, before.sealed) : {};
  const carried = Object.entries(canEncryptSecrets(config) ? newSecrets : {}).map(([field, secret]) => [
    field,
    encryptSecret(config, secret),
  ]);
  return {
    ...settingName,
    fields,
    secrets: { ...kept, ...newSecrets },
    keptSecrets: kept,
    sealedNewSecrets: Object.fromEntries(carried),
    previous: before,
    revision,
    isStale: stored?.revision !== revision,
    isConfirmed: Boolean(submitted.confirmed),
  };
}
