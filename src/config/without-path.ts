/** A copy of plain data that lacks the key at the path or, if there is none, the deepest key on the way to it. */
export function withoutPath<T>(data: T, path: readonly PropertyKey[]): T {
  const [key, ...rest] = path;
  if (key === undefined || !hasKey(data, key)) return data;
  const { [key]: inner, ...others } = data;
  const goesDeeper = rest[0] !== undefined && hasKey(inner, rest[0]);
  return (goesDeeper ? { ...data, [key]: withoutPath(inner, rest) } : others) as T;
}

function hasKey(data: unknown, key: PropertyKey): data is Record<PropertyKey, unknown> {
  return typeof data === 'object' && data !== null && !Array.isArray(data) && Object.hasOwn(data, key);
}
