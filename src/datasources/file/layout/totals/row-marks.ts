import { parseDateCell } from '../../cells/dates.js';
import { finestPeriodUnit, parsePeriodHeading, periodUnits } from '../../cells/periods.js';
import { type GridRow, rawCellText } from '../../table/row.js';
import { hasTotalLabel } from '../../table/summary-rows.js';
import { hasNumbers, rowLabels, type TableBody } from '../table-body.js';

/** How a row stands out from the rows of data, the surest first. Only a formula is proof without arithmetic. */
export interface RowMark {
  readonly by: 'formula' | 'label' | 'depth' | 'bold' | 'wholeLabel' | 'blanks';
  /** Equal for rows that stand out in the same way. */
  readonly style: string;
  readonly lacksLabel: boolean;
}

/** One for each row of the body. */
export type RowMarks = readonly (RowMark | undefined)[];

/** Many plain names start like this, so it counts only beside arithmetic. */
const wholeLabelPattern =
  /^\(?(?:all|overall)\b|^(?:全|所有|整体|总体)|\b(?:totals?|[ymq]td|to date|cumulative)\b|[合总小累]计/i;
const numberingPattern = /^\(?(?:[一二三四五六七八九十]{1,3}|\d{1,2})(?:[)、]|\.(?!\d)|$(?<!\d))/;
const breakdownPattern = /^(?:of which\b|thereof\b|其中)/i;

export function isWholeLabel(text: string): boolean {
  return text.length < 40 && wholeLabelPattern.test(text);
}

export function isBreakdownLabel(text: string): boolean {
  return breakdownPattern.test(text);
}

/** How deep each row is, by outline level, indentation and code. Only the order of the numbers has a meaning. */
export function findRowDepths(body: TableBody): number[] {
  const [column = 0] = body.labels.filter((label) => !body.keys.includes(label)).concat(body.labels);
  // Labels that are padded to one width are aligned to the right, not indented.
  const ends = new Set(body.rows.map((row) => (row.indents?.[column] ?? 0) + rawCellText(row.cells[column]).length));
  const isPadded = ends.size === 1 && body.rows.every(({ indents }) => indents?.[column]);
  const codeDepths = findNumberingDepths(body) ?? findCodeDepths(body);
  return body.rows.map(({ cells, indents, outline = 0 }, row) => {
    const indent = isPadded ? 0 : (indents?.[column] ?? 0);
    return (
      outline * 100 + indent + (codeDepths[row] ?? 0) * 2 + (isBreakdownLabel(rawCellText(cells[column])) ? 0.5 : 0)
    );
  });
}

/** Each level of an outline has its own way of numbering: 一、 then （一） then 1. then (1). */
function findNumberingDepths({ rows }: TableBody): number[] | undefined {
  const styleOf = ({ cells }: GridRow): string | undefined =>
    numberingPattern
      .exec(rawCellText(cells[0]).normalize('NFKC'))?.[0]
      .replace(/\d+/, '1')
      .replace(/\p{Script=Han}+/u, '一');
  if (!rows.slice(0, 3).some(styleOf)) return undefined;
  const open: string[] = [];
  const styles = rows.map(styleOf);
  const depths = styles.map((style) => {
    if (style === undefined) return 0;
    if (open.includes(style)) open.length = open.indexOf(style);
    return open.push(style) - 1;
  });
  return depths.some(Boolean) && styles.filter(Boolean).length >= rows.length * 0.75 ? depths : undefined;
}

/** In a chart of accounts or a numbered outline, a row's code starts with its parent's: 6601 and 660101, or 1 and 1.1. */
function findCodeDepths({ rows }: TableBody): number[] {
  const open: string[] = [];
  // 1.5 after 1 may be a size, but 1002.01 after 1002 is an account.
  let hasLongParent = false;
  const depths = rows.map(({ cells }) => {
    const code = /^\d[\d.]*(?=$|[ \p{L}])/u.exec(rawCellText(cells[0]))?.[0].replace(/\.$/, '') ?? '';
    const isPartOf = (parent: string): boolean =>
      code.startsWith(`${parent}.`) ||
      (/^\d{4,}$/.test(parent) && code.startsWith(parent) && code.length >= parent.length + 2);
    while (open.length > 0 && !isPartOf(open.at(-1) ?? '')) open.pop();
    hasLongParent ||= (open[0]?.length ?? 0) >= 4;
    return open.push(code) - 1;
  });
  const parts = depths.filter(Boolean).length;
  return parts * 3 >= rows.length || (parts > 1 && parts * 20 >= rows.length && hasLongParent) ? depths : [];
}

/** The rows whose period is longer than that of most, such as Q1 among months, or January among dates. */
function findLongerPeriods(labels: readonly (readonly string[])[]): boolean[] {
  const lengthOf = (text: string = ''): number => {
    const unit = finestPeriodUnit(parseDateCell(text) ? { day: text } : (parsePeriodHeading(text) ?? {}));
    return unit ? periodUnits.indexOf(unit) : periodUnits.length;
  };
  const sample = labels.slice(0, 20).map(([text]) => lengthOf(text));
  const shortest = Math.min(...sample);
  if (shortest === periodUnits.length || sample.filter((length) => length === shortest).length * 2 < sample.length)
    return [];
  return labels.map(([text]) => text !== '' && lengthOf(text) > shortest && lengthOf(text) < periodUnits.length);
}

export function findRowMarks(body: TableBody, depths: readonly number[]): (RowMark | undefined)[] {
  const { rows } = body;
  const labels = rows.map((_, row) => rowLabels(body, row));
  const isUsual = body.labels.map((_, at) => labels.filter((texts) => texts[at]).length * 4 >= rows.length);
  const detail = isUsual.lastIndexOf(true);
  const isLongerPeriod = findLongerPeriods(labels);
  const hasDigits = new Set(
    body.keys.filter(
      (column) => rows.filter(({ cells }) => /\d/.test(rawCellText(cells[column]))).length * 2 > rows.length,
    ),
  );
  const deepest = depths.reduce((most, depth) => Math.max(most, depth), 0);
  const fewestBold = rows.reduce(
    (fewest, { bold }, at) => (hasNumbers(body, at) ? Math.min(fewest, bold?.length ?? 0) : fewest),
    Number.POSITIVE_INFINITY,
  );

  return rows.map((row, at): RowMark | undefined => {
    if (!hasNumbers(body, at)) return undefined;
    const [texts = [], depth = 0] = [labels[at], depths[at]];
    const shape = texts.map((text) => Number(text !== '')).join('');
    const mark = (by: RowMark['by'], style: string | number = shape): RowMark => ({
      by,
      style: `${by} ${style}`,
      lacksLabel: texts.includes(''),
    });
    if (row.sums?.length) return mark('formula');
    if (hasTotalLabel(row) || isLongerPeriod[at]) return mark('label');
    if (depth < deepest && Math.max(depths[at - 1] ?? 0, depths[at + 1] ?? 0) > depth) return mark('depth', depth);
    if ((row.bold?.length ?? 0) > fewestBold) return mark('bold');
    if (texts.some(isWholeLabel)) return mark('wholeLabel');
    const lacksKey = body.keys.some((column) => !/\d/.test(rawCellText(row.cells[column])) && hasDigits.has(column));
    return texts[detail] === '' || lacksKey ? mark('blanks') : undefined;
  });
}
