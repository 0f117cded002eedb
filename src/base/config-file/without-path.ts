/**
 * Copies plain data without the key at `path`. If that key does not exist, removes the deepest key of the path that
 * does.
 */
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
