import { isDeepStrictEqual } from 'node:util';
import { editYaml, holdsContent, valueAt, yamlContent } from '../../base/config-file/edit-yaml.js';
import { copyYamlItem } from '../../base/config-file/splice-yaml.js';
import { removeSetting, type SaveSettingServices } from './change-settings.js';
import type { ConsoleRole } from './console-role.js';
import { editSetting } from './edit-setting.js';
import { formError } from './form-error.js';
import { settingForms } from './setting-form.js';
import { type ChangedPart, listSettingChanges, readChangedTexts, type SettingChange } from './setting-history.js';
import { findStoredSetting, type SettingName } from './settings.js';

/** Secrets are not in the history. Deleting an agent also deletes its data, so that is done only on its own page. */
export function canUndoChange({ section }: SettingName, { kind }: SettingChange): boolean {
  if (kind === 'added') return section === 'groups';
  return kind === 'changed' || settingForms[section].secretFields.length === 0;
}

/** Takes back one change and keeps later ones. It is a save like any other: tried first, and recorded. */
export async function undoSettingChange(
  services: SaveSettingServices,
  role: ConsoleRole,
  settingName: SettingName,
  id: string,
): Promise<void> {
  const change = (await listSettingChanges(services.store, settingName)).find((each) => each.id === id);
  if (!change || !canUndoChange(settingName, change)) throw formError('missing', undefined, settingName.name);
  const { before, after } = await readChangedTexts(services.store, change);
  if (change.kind === 'added') {
    const stored = await findStoredSetting(services.store, settingName);
    if (!stored || !isDeepStrictEqual(stored.value.fields, after)) throw formError('changed_since');
    return removeSetting(services, role, settingName, stored.revision);
  }
  await editSetting(services, role, settingName, (current) => {
    if (Boolean(current) === (change.kind === 'removed')) throw formError('changed_since');
    const restored = Object.keys({ ...before, ...after }).map((field) => {
      const texts = { before: before[field] ?? '', after: after[field] ?? '', current: current?.[field] ?? '' };
      const parts = change.parts.filter((part) => part.field === field);
      return [field, texts.current === texts.after ? texts.before : restoreEntries(texts, parts)];
    });
    // The earlier version was accepted with whatever warnings it has.
    return { ...current, ...Object.fromEntries(restored), confirmed: 'yes' };
  });
}

function restoreEntries(texts: Record<'before' | 'after' | 'current', string>, parts: readonly ChangedPart[]): string {
  if (parts.some(({ path }) => path.length === 0)) throw formError('changed_since');
  const [before, after, current] = [texts.before, texts.after, texts.current].map(yamlContent);
  return parts.reduce((text, { path }) => {
    if (!isDeepStrictEqual(valueAt(current, path), valueAt(after, path))) throw formError('changed_since');
    const edited = editYaml(text, [{ path, value: valueAt(before, path) }]);
    // An entry that was deleted comes back with its comments.
    const copied = valueAt(after, path) === undefined ? copyYamlItem(edited, texts.before, path) : edited;
    return holdsContent(copied, yamlContent(edited)) ? copied : edited;
  }, texts.current);
}
