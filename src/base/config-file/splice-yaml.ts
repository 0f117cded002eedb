import { isCollection, isMap, isNode, isPair, isScalar, type Node, parseDocument } from 'yaml';
import { blockYaml, blockYamlItem, flowYaml, indentYaml } from './yaml-text.js';

/** Keys of maps, and positions in lists. */
export type YamlPath = readonly (string | number)[];

/** Where an item of a map or a list stands in the text, from its key or dash to the end of its value. */
interface YamlItemPlace {
  readonly key: string | number;
  readonly start: number;
  readonly end: number;
  readonly node?: Node;
  readonly inFlow: boolean;
}

/**
 * Writes one value into the text, or removes it if it is undefined. Nothing else is touched: printing the parsed
 * document again would change its spacing and quotes, and fill a diff in version control.
 */
export function spliceYaml(text: string, path: YamlPath, value: unknown): string {
  const root = parseDocument(text).contents;
  if (!root || path.length === 0 || listItems(text, root).length === 0) {
    const written = value === undefined ? '' : blockYaml(nest(path, value));
    return root?.range && trimmedEnd(text, root) > root.range[0]
      ? splice(text, root.range[0], trimmedEnd(text, root), written)
      : `${text.trimEnd()}${text.trim() ? '\n' : ''}${written}`;
  }
  const siblings = listItems(text, findYamlItem(text, path.slice(0, -1))?.node ?? (path.length === 1 && root));
  const [key = '', last] = [path.at(-1), siblings.at(-1)];
  if (!last) return value === undefined ? text : spliceYaml(text, path.slice(0, -1), nest([key], value));
  const item = siblings.find((each) => each.key === key);
  if (value !== undefined) return item ? replaceItem(text, item, value) : appendItem(text, last, key, value);
  if (!item) return text;
  // With nothing under it, a key would be null.
  if (siblings.length === 1) return spliceYaml(text, path.slice(0, -1), typeof key === 'number' ? [] : {});
  return removeItem(text, item, siblings);
}

/** Puts an item of a block back as `source` wrote it, with the comments inside it. */
export function copyYamlItem(text: string, source: string, path: YamlPath): string {
  const [to, from] = [findYamlItem(text, path), findYamlItem(source, path)];
  if (!to || !from || to.inFlow || from.inFlow || columnOf(text, to.start) !== columnOf(source, from.start))
    return text;
  return splice(text, to.start, lineEnd(text, to.end), source.slice(from.start, lineEnd(source, from.end)));
}

function findYamlItem(text: string, path: YamlPath): YamlItemPlace | undefined {
  let item: YamlItemPlace | undefined;
  let node: unknown = parseDocument(text).contents;
  for (const key of path) {
    item = listItems(text, node).find((each) => each.key === key);
    node = item?.node;
  }
  return item;
}

function listItems(text: string, collection: unknown): YamlItemPlace[] {
  if (!isCollection(collection)) return [];
  const inFlow = Boolean(collection.flow);
  const dashColumn = columnOf(text, collection.range?.[0] ?? 0);
  return collection.items.map((item, index) => {
    const [marker, node] = (isPair(item) ? [item.key, item.value ?? undefined] : [item, item]) as [Node, Node?];
    let start = marker.range?.[0] ?? 0;
    if (!inFlow && !isMap(collection))
      while (start > 0 && (text[start] !== '-' || columnOf(text, start) !== dashColumn)) start -= 1;
    const key = isMap(collection) && isScalar(marker) ? (marker.source ?? '') : index;
    return { key, start, end: trimmedEnd(text, node ?? marker), node, inFlow };
  });
}

function replaceItem(text: string, { key, start, end, node, inFlow }: YamlItemPlace, value: unknown): string {
  const [from = end] = node?.range ?? [];
  // A value is replaced alone, which keeps a comment between it and its key.
  if (isScalar(node) && from < end && typeof value !== 'object' && !text.slice(from, end).includes('\n'))
    return splice(text, from, end, inFlow ? flowYaml(value) : blockYaml(value));
  const written = inFlow ? flowItem(key, value) : indentYaml(blockYamlItem(key, value), columnOf(text, start));
  return splice(text, start, end, written);
}

function appendItem(text: string, last: YamlItemPlace, key: string | number, value: unknown): string {
  if (last.inFlow) return splice(text, last.end, last.end, `, ${flowItem(key, value)}`);
  const at = lineEnd(text, last.end);
  return splice(text, at, at, indentYaml(`\n${blockYamlItem(key, value)}`, columnOf(text, last.start)));
}

function removeItem(text: string, item: YamlItemPlace, siblings: readonly YamlItemPlace[]): string {
  const { start, end } = item;
  if (item.inFlow) {
    const comma = /^\s*, */.exec(text.slice(end))?.[0];
    if (comma) return splice(text, start, end + comma.length, '');
    const before = siblings.at(-2)?.end ?? start;
    return splice(text, text.slice(before, start).includes('#') ? start : before, end, '');
  }
  const lineStart = start - columnOf(text, start);
  // The first key of a map in a list shares its line with the dash.
  if (text.slice(lineStart, start).trim()) return splice(text, start, end, '');
  return splice(text, lineStart, lineEnd(text, end) + 1, '');
}

function flowItem(key: string | number, value: unknown): string {
  return typeof key === 'number' ? flowYaml(value) : `${flowYaml(key)}: ${flowYaml(value)}`;
}

function nest(path: YamlPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}

/** The parser counts the comments and blank lines after a block as part of it. */
function trimmedEnd(text: string, node: Node): number {
  const last: unknown = isCollection(node) && !node.flow && node.items.at(-1);
  const inner = isPair(last) ? (last.value ?? last.key) : last;
  return isNode(inner) ? trimmedEnd(text, inner) : text.slice(0, node.range?.[1]).trimEnd().length;
}

function columnOf(text: string, offset: number): number {
  return offset === 0 ? 0 : offset - text.lastIndexOf('\n', offset - 1) - 1;
}

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

function splice(text: string, start: number, end: number, written: string): string {
  return text.slice(0, start) + written + text.slice(end);
}
