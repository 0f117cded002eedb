import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../problem.js';
import { ConfigError } from './diagnostic.js';
import { spliceYaml, type YamlPath } from './splice-yaml.js';
import { inlineYaml, readYaml } from './yaml-file.js';
import { isYamlMap } from './yaml-text.js';

/** Sets the value at a path, or removes it if it is undefined. The position after a list's last item adds one. */
export interface YamlEdit {
  readonly path: YamlPath;
  readonly value: unknown;
}

/**
 * Applies edits in order. Only the values that differ are written, so all other keys, comments and spacing stay. Throws
 * if the result would mean anything else than was asked, as when an anchor shares the value with another entry.
 */
export function editYaml(text: string, edits: readonly YamlEdit[]): string {
  return edits.reduce((before, { path, value: given }) => {
    const value: unknown = given === undefined ? undefined : JSON.parse(JSON.stringify(given));
    const content = yamlContent(before);
    const after = findDifferences(path, valueAt(content, path), value).reduce(
      (edited, edit) => spliceYaml(edited, edit.path, edit.value),
      before,
    );
    if (!holdsContent(after, withValueAt(content, path, value))) throw new Problem('yaml_not_editable');
    return after;
  }, text);
}

/** A copy in which no two parts are the same object, as those of an anchor are. */
export function yamlContent(text: string): unknown {
  return JSON.parse(JSON.stringify(readYaml(inlineYaml('yaml', text)).value));
}

export function holdsContent(text: string, content: unknown): boolean {
  try {
    return isDeepStrictEqual(yamlContent(text), content ?? {});
  } catch (error) {
    if (error instanceof ConfigError) return false;
    throw error;
  }
}

export function valueAt(content: unknown, path: YamlPath): unknown {
  return path.reduce(
    (inner, key) =>
      typeof inner === 'object' && inner && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined,
    content,
  );
}

export function withValueAt(content: unknown, [key, ...rest]: YamlPath, value: unknown): unknown {
  if (key === undefined) return value;
  const current = valueAt(content, [key]);
  const inner = withValueAt(current, rest, value);
  if (inner === current) return content;
  const replacement = inner === undefined ? [] : [inner];
  if (typeof key === 'number') return (Array.isArray(content) ? content : []).toSpliced(key, 1, ...replacement);
  const others = Object.entries(isYamlMap(content) ? content : {}).filter(([each]) => each !== key);
  return Object.fromEntries([...others, ...replacement.map((each) => [key, each])]);
}

/** The smallest edits that turn one value into another. Items are added first, so that no collection is ever empty. */
function findDifferences(path: YamlPath, before: unknown, after: unknown): YamlEdit[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (isYamlMap(before) && isYamlMap(after))
    return Object.keys({ ...after, ...before }).flatMap((key) =>
      findDifferences([...path, key], valueAt(before, [key]), valueAt(after, [key])),
    );
  if (!Array.isArray(before) || !Array.isArray(after)) return [{ path, value: after }];

  const isKept = (item: unknown): boolean => after.some((each) => isDeepStrictEqual(each, item));
  const kept = before.filter(isKept);
  // An entry that is edited in its place keeps its comments.
  const isEditedInPlace = before.length === after.length && before.some(isYamlMap);
  const keepsOrder = !isEditedInPlace && isDeepStrictEqual(kept, after.slice(0, kept.length));
  const written = keepsOrder ? [...before, ...after.slice(kept.length)] : after;
  const removed = before.flatMap((item, index) => ((keepsOrder ? isKept(item) : index < after.length) ? [] : [index]));
  return [
    ...written.flatMap((item, index) => findDifferences([...path, index], before[index], item)),
    ...removed.reverse().map((index) => ({ path: [...path, index], value: undefined })),
  ];
}
