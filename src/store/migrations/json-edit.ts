export type JsonObject = Readonly<Record<string, unknown>>;
export type JsonEdit = (value: JsonObject) => JsonObject;

/** Keeps the order of the keys, which digests depend on. */
export function renameKeys(newNames: Readonly<Record<string, string>>): JsonEdit {
  return (value) => Object.fromEntries(Object.entries(value).map(([key, field]) => [renamed(key, newNames), field]));
}

export function dropKey(dropped: string): JsonEdit {
  return (value) => Object.fromEntries(Object.entries(value).filter(([key]) => key !== dropped));
}

export function renameValue(key: string, newNames: Readonly<Record<string, string>>): JsonEdit {
  return (value) => (typeof value[key] === 'string' ? { ...value, [key]: renamed(value[key], newNames) } : value);
}

/** Edits the object under each key, or each object of an array there. A key with no object is left alone. */
export function editFields(edits: Readonly<Record<string, JsonEdit>>): JsonEdit {
  const apply = (edit: JsonEdit, field: unknown): unknown => {
    if (Array.isArray(field)) return field.map((item) => apply(edit, item));
    return typeof field === 'object' && field !== null ? edit(field as JsonObject) : field;
  };
  return (value) => ({
    ...value,
    ...Object.fromEntries(
      Object.entries(edits).flatMap(([key, edit]) => (key in value ? [[key, apply(edit, value[key])]] : [])),
    ),
  });
}

export function inOrder(...edits: readonly JsonEdit[]): JsonEdit {
  return (value) => edits.reduce((edited, edit) => edit(edited), value);
}

/** Edits the JSON in a column, which may be NULL. */
export function editJsonText(text: string | null | undefined, edit: JsonEdit): string | null {
  return text ? JSON.stringify(edit(JSON.parse(text))) : null;
}

function renamed(name: string, newNames: Readonly<Record<string, string>>): string {
  return Object.hasOwn(newNames, name) ? (newNames[name] as string) : name;
}
