import { editYaml, valueAt, type YamlEdit, yamlContent } from '../../base/config-file/edit-yaml.js';
import { type SaveSettingServices, saveSetting } from './change-settings.js';
import type { ConsoleRole } from './console-role.js';
import { formError, isStaleError } from './form-error.js';
import { buildSettingDraft } from './setting-draft.js';
import type { FormValues } from './setting-form.js';
import { findStoredSetting, isInConfigFile, type SettingName } from './settings.js';

/** A semantic model as its YAML has it, with no defaults filled in. */
export type SemanticModelContent = Readonly<Record<string, unknown>>;

const maxSaveAttempts = 3;

/**
 * Edits an agent's semantic model, runs what changed, and saves it with history. Other keys and comments stay as they
 * are. Edits that depend on the model, such as adding to a list, are given as a function of it.
 */
export function editSemanticModel(
  services: SaveSettingServices,
  role: ConsoleRole,
  agent: string,
  edits: readonly YamlEdit[] | ((model: SemanticModelContent) => readonly YamlEdit[]),
): Promise<void> {
  return editSetting(services, role, { section: 'agents', name: agent }, (fields) => {
    const text = fields?.semantic ?? '';
    if (!fields) throw formError('missing', undefined, agent);
    const toApply = typeof edits === 'function' ? edits(yamlContent(text) as SemanticModelContent) : edits;
    return { ...fields, semantic: editYaml(text, toApply) };
  });
}

/**
 * Saves what `change` makes of a setting's stored fields, which are undefined if there is no such setting. If someone
 * else saves first, `change` is applied again to their version, so both changes count.
 */
export async function editSetting(
  services: SaveSettingServices,
  role: ConsoleRole,
  settingName: SettingName,
  change: (fields: FormValues | undefined) => FormValues,
): Promise<void> {
  if (isInConfigFile(services.workspace.fileConfig(), settingName))
    throw formError('in_file', undefined, settingName.name);
  for (let attempt = 1; ; attempt += 1) {
    const stored = await findStoredSetting(services.store, settingName);
    const submitted = { ...change(stored?.value.fields), revision: stored?.revision ?? '' };
    try {
      return await saveSetting(services, role, await buildSettingDraft(services, settingName, submitted, !stored));
    } catch (error) {
      if (!isStaleError(error) || attempt === maxSaveAttempts) throw error;
    }
  }
}

/** A table's key in a semantic model's YAML, which may spell it in any case. */
export function writtenTableName(content: unknown, table: string): string {
  const written = Object.keys(valueAt(content, ['tables']) ?? {});
  return written.includes(table)
    ? table
    : (written.find((name) => name.toLowerCase() === table.toLowerCase()) ?? table);
}
