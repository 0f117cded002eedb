/** A metric that a query writes out in place of a name: `LABEL = ARITHMETIC per DIVISOR in UNIT`, or with a last `%`. */
export interface WrittenText {
  readonly label?: string;
  /** Over metrics' names and the placeholders of `aggregates`. */
  readonly arithmetic: string;
  readonly aggregates: readonly WrittenAggregate[];
  /** A metric, a placeholder, a dimension or a column. */
  readonly per?: string;
  readonly unit?: string;
  readonly isPercent: boolean;
}

export interface WrittenAggregate {
  readonly placeholder: string;
  readonly call: string;
  readonly isDistinct: boolean;
  /** `table.column`, or for a count of rows, `table`. */
  readonly of: string;
}

const maxLength = 200;
const aggregatePattern = /\b(count|sum|avg|min|max|median) ?\( ?(distinct )?([^()]+?) ?\)/gi;
const wholePattern = /^(?:([^=]{1,40}?) ?= ?)?(.+?)(?: per (.+?))?(?: in (\S{1,12})| ?(%))?$/i;

/** Undefined for what can only be a name. */
export function parseWrittenText(text: string): WrittenText | undefined {
  if (text.length > maxLength || !/[-+*/(=]| per /i.test(text)) return undefined;
  const [, label, left, right, unit, percent] = wholePattern.exec(text.replace(/\s+/g, ' ').trim()) ?? [];
  if (!left) return undefined;
  const aggregates: WrittenAggregate[] = [];
  const withPlaceholders = (side: string): string =>
    side.replace(aggregatePattern, (_, call: string, distinct: string | undefined, of: string) => {
      const placeholder = `__${aggregates.length}`;
      aggregates.push({ placeholder, call: call.toLowerCase(), isDistinct: distinct !== undefined, of });
      return placeholder;
    });
  const [arithmetic, per] = [withPlaceholders(left), right && withPlaceholders(right)];
  return { label, arithmetic, aggregates, per, unit, isPercent: percent !== undefined };
}
