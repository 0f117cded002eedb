/** Reads a text from left to right, so that what was not understood is known exactly. */
export interface PhraseReader {
  readonly text: string;
  position: number;
}

/** Moves past the pattern and any spaces before it, if that is what comes next. */
export function take(reader: PhraseReader, pattern: string): RegExpExecArray | undefined {
  const expression = new RegExp(`\\s*(?:${pattern})`, 'iy');
  expression.lastIndex = reader.position;
  const match = expression.exec(reader.text) ?? undefined;
  if (match) reader.position = expression.lastIndex;
  return match;
}

/** Reads a part that follows the pattern, or stays in place if either is missing. */
export function takeAfter<T>(reader: PhraseReader, pattern: string, read: () => T | undefined): T | undefined {
  const { position } = reader;
  const part = take(reader, pattern) && read();
  if (part === undefined) reader.position = position;
  return part;
}

/** Reads one or more parts, with "and" or a comma between them. */
export function takeList<T>(reader: PhraseReader, read: (previous?: T) => T | undefined): T[] {
  const parts: T[] = [];
  for (let part = read(); part !== undefined; part = takeAfter(reader, listSeparator, () => read(parts.at(-1))))
    parts.push(part);
  return parts;
}

const listSeparator = ',? ?(?:and\\b|&|以及|[和及与])|[,、/]';
