import { stringify } from 'yaml';

export function isYamlMap(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A value on one line, as it may stand inside `[…]` or `{…}`. */
export function flowYaml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowYaml).join(', ')}]`;
  if (isYamlMap(value)) {
    const pairs = definedEntries(value).map(([key, each]) => `${flowYaml(key)}: ${flowYaml(each)}`);
    return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
  }
  if (typeof value === 'string' && value.includes('\n')) return JSON.stringify(value);
  return stringify([value], { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 }).slice(1, -2);
}

/** Maps and lists of maps take a line for each item. A list of words stays on one line. */
export function blockYaml(value: unknown): string {
  if (!takesLines(value))
    return typeof value === 'string' && !value.includes('\n')
      ? stringify(value, { lineWidth: 0 }).trimEnd()
      : flowYaml(value);
  const items = Array.isArray(value)
    ? value.map((each, index) => blockYamlItem(index, each))
    : definedEntries(value as object).map(([key, each]) => blockYamlItem(key, each));
  return items.join('\n');
}

/** An item of a list, if the key is a number, or else of a map. */
export function blockYamlItem(key: string | number, value: unknown): string {
  const text = indentYaml(blockYaml(value), 2);
  return typeof key === 'number' ? `- ${text}` : `${flowYaml(key)}:${takesLines(value) ? '\n  ' : ' '}${text}`;
}

/** Indents every line but the first. */
export function indentYaml(text: string, columns: number): string {
  return text.replaceAll('\n', `\n${' '.repeat(columns)}`);
}

function takesLines(value: unknown): boolean {
  return Array.isArray(value) ? value.some(isYamlMap) : isYamlMap(value) && definedEntries(value).length > 0;
}

function definedEntries(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, each]) => each !== undefined);
}
