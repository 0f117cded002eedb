import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { ConfigError } from '../../base/config-file/diagnostic.js';
import { valueAt, yamlContent } from '../../base/config-file/edit-yaml.js';
import { isYamlMap } from '../../base/config-file/yaml-text.js';
import { randomId } from '../../base/digest.js';
import type { Store } from '../../store/store.js';
import { type ConsoleRole, consoleUserName } from './console-role.js';
import type { FormValues } from './setting-form.js';
import { type SettingName, settingKey } from './settings.js';

const changedPartSchema = z.object({
  field: z.string(),
  /** In a semantic model, the entry, such as `metrics`, `revenue`. Empty for the whole field. */
  path: z.array(z.string()).readonly(),
  kind: z.enum(['added', 'changed', 'removed']),
});

const settingChangeSchema = z.object({
  id: z.string(),
  at: z.number(),
  person: z.string(),
  personName: z.string(),
  kind: changedPartSchema.shape.kind,
  parts: z.array(changedPartSchema).readonly(),
});

const fieldsSchema = z.record(z.string(), z.string());
const changedTextsSchema = z.object({ before: fieldsSchema, after: fieldsSchema });

export type ChangedPart = Readonly<z.infer<typeof changedPartSchema>>;
export type SettingChange = Readonly<z.infer<typeof settingChangeSchema>>;
/** The fields that a change touched. They hold no secrets. */
export type ChangedTexts = Readonly<Record<'before' | 'after', FormValues>>;

/** One record lists a setting's changes. Their texts are kept apart, because a semantic model can be large. */
const historyKind = 'setting-history';
const textsKind = 'setting-texts';
const maxChanges = 200;

/** Call it in the transaction that writes the setting, which orders the changes. Undefined fields mean no setting. */
export async function recordSettingChange(
  store: Store,
  settingName: SettingName,
  { role, at }: { readonly role: ConsoleRole; readonly at: number },
  before: FormValues | undefined,
  after: FormValues | undefined,
): Promise<void> {
  const fields = Object.keys({ ...before, ...after }).filter((field) => before?.[field] !== after?.[field]);
  if (before && after && fields.length === 0) return;
  const changed = (values: FormValues = {}): FormValues =>
    Object.fromEntries(Object.entries(values).filter(([field]) => fields.includes(field)));
  const change: SettingChange = {
    id: randomId(),
    at,
    person: role.identity.id,
    personName: consoleUserName(role),
    kind: changeKind(before, after),
    parts: before && after ? fields.flatMap((field) => findChangedParts(field, before[field], after[field])) : [],
  };
  const changes = [change, ...(await listSettingChanges(store, settingName))];
  await store.records<ChangedTexts>(textsKind).put(change.id, { before: changed(before), after: changed(after) });
  await store.records(historyKind).put(settingKey(settingName), changes.slice(0, maxChanges));
  for (const { id } of changes.slice(maxChanges)) await store.records(textsKind).remove(id);
}

/** The latest first. */
export async function listSettingChanges(store: Store, settingName: SettingName): Promise<SettingChange[]> {
  return z.array(settingChangeSchema).parse((await store.records(historyKind).get(settingKey(settingName))) ?? []);
}

/** Of all settings, also those that are deleted. The latest first. */
export async function listAllSettingChanges(store: Store): Promise<(SettingChange & SettingName)[]> {
  const changes = [...(await store.records(historyKind).all())].flatMap(([key, stored]) => {
    const [section, name = ''] = key.split(':') as [SettingName['section'], string?];
    return z
      .array(settingChangeSchema)
      .parse(stored)
      .map((change) => ({ ...change, section, name }));
  });
  return changes.sort((a, b) => b.at - a.at);
}

export async function readChangedTexts(store: Store, { id }: SettingChange): Promise<ChangedTexts> {
  return changedTextsSchema.parse(await store.records(textsKind).get(id));
}

/** A change of comments alone, or of a text that is not YAML, counts as a change of the whole field. */
function findChangedParts(field: string, before: string | undefined, after: string | undefined): ChangedPart[] {
  const inside = (path: readonly string[], old: unknown, now: unknown): ChangedPart[] => {
    if (isDeepStrictEqual(old ?? undefined, now ?? undefined)) return [];
    const [from, to] = [old ?? {}, now ?? {}];
    if (path.length === 2 || !isYamlMap(from) || !isYamlMap(to)) return [{ field, path, kind: changeKind(old, now) }];
    return Object.keys({ ...from, ...to }).flatMap((key) =>
      inside([...path, key], valueAt(from, [key]), valueAt(to, [key])),
    );
  };
  try {
    const entries = field === 'semantic' ? inside([], yamlContent(before ?? ''), yamlContent(after ?? '')) : [];
    if (entries.length > 0) return entries;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
  }
  return [{ field, path: [], kind: changeKind(before, after) }];
}

function changeKind(before: unknown, after: unknown): ChangedPart['kind'] {
  return before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
}
