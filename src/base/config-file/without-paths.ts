import { isYamlMap } from './yaml-text.js';

/**
 * Copies plain data without the key at each path. Where that key does not exist, removes the deepest key of the path
 * that does. All are looked up before any is removed, so two paths into one entry cost only that entry.
 */
export function withoutPaths<T>(data: T, paths: readonly (readonly PropertyKey[])[]): T {
  if (!isYamlMap(data)) return data;
  const kept = Object.entries(data).flatMap(([key, inner]) => {
    const rests = paths.filter(([first]) => String(first) === key).map((path) => path.slice(1));
    if (rests.length === 0) return [[key, inner]];
    const goesDeeper = rests.every(([next]) => next !== undefined && isYamlMap(inner) && Object.hasOwn(inner, next));
    return goesDeeper ? [[key, withoutPaths(inner, rests)]] : [];
  });
  return Object.fromEntries(kept) as T;
}
