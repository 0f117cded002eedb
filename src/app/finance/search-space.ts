import { addToGroup } from '../../base/group-by.js';
import type { Dialect } from '../../sql/dialect.js';
import { type AmountChoice, listAmountChoices } from './amount-choices.js';
import { type DefinitionChange, type TableSum, tableSumText } from './definition.js';
import { listRowChoices, type RowChoice, type RowOption } from './row-choices.js';
import type { ScanGroup, TableScan } from './scan-table.js';
import type { TimeWindow } from './time-windows.js';

/** Which rows count. `options` has one for each choice. */
interface RowSelection {
  readonly window: TimeWindow;
  readonly options: readonly RowOption[];
  /** By period, then by measure. */
  readonly sums: readonly (readonly number[])[];
}

/** One definition on one table. */
export interface SumCandidate {
  readonly space: SearchSpace;
  readonly rows: RowSelection;
  readonly amount: AmountChoice;
}

/** The definitions that one scan can work out, by cost. */
export interface SearchSpace {
  readonly scan: TableScan;
  readonly choices: readonly RowChoice[];
  /** Calls `visit` with each definition of just this cost, for as long as `spend` allows. */
  forEach(cost: number, spend: (work: number) => boolean, visit: (candidate: SumCandidate) => void): void;
}

/** Making a selection takes about as long as this many additions, however few its groups. */
const selectionWork = 400;

export function createSearchSpace(scan: TableScan, periodCount: number, dialect: Dialect): SearchSpace {
  const { groups, windows, measures } = scan;
  const choices = listRowChoices(scan, dialect);
  const amounts = new Map<number, AmountChoice[]>();
  for (const amount of listAmountChoices(measures, (at) => groups.some(({ sums }) => sums[at] !== 0)))
    addToGroup(amounts, amount.cost, amount);
  const selections = new Map<number, RowSelection[]>();

  function select(cost: number, spend: (work: number) => boolean): RowSelection[] {
    const found: RowSelection[] = [];
    const extend = (window: TimeWindow, options: readonly RowOption[], left: number, counted: number[]): void => {
      const choice = choices[options.length];
      if (counted.length === 0 || !spend(counted.length * (choice?.length ?? measures.length))) return;
      if (!choice) {
        if (left === 0 && spend(selectionWork)) found.push(selectRows(scan, window, options, periodCount, counted));
        return;
      }
      const [current] = choice;
      for (const option of choice) {
        const isIdle = (): boolean => counted.every((at) => option.weights[at] === current.weights[at]);
        const price = option.isCleanup && options.some(({ isCleanup }) => isCleanup) ? 0 : option.cost;
        if (option !== current && (price > left || isIdle())) continue;
        if (option.negative && options.some(({ negative }) => negative)) continue;
        extend(
          window,
          [...options, option],
          left - price,
          counted.filter((at) => option.weights[at] !== 0),
        );
      }
    };
    for (const [index, window] of windows.entries()) {
      const counted = groups.flatMap(({ isInPeriod }, at) => (isInPeriod[index]?.includes(true) ? at : []));
      if (window.cost <= cost) extend(window, [], cost - window.cost, counted);
    }
    return found;
  }

  const space: SearchSpace = {
    scan,
    choices,
    forEach(cost, spend, visit) {
      for (let rowCost = 0; rowCost <= cost; rowCost++) {
        const fitting = amounts.get(cost - rowCost) ?? [];
        if (fitting.length === 0) continue;
        if (!selections.has(rowCost)) selections.set(rowCost, select(rowCost, spend));
        for (const rows of selections.get(rowCost) ?? []) {
          if (!spend(fitting.length * 10)) return;
          const negates = rows.options.some(({ negative }) => negative);
          for (const amount of fitting) if (amount.write || !negates) visit({ space, rows, amount });
        }
      }
    },
  };
  return space;
}

export function candidateValue({ rows, amount }: Omit<SumCandidate, 'space'>, period: number): number {
  const sums = rows.sums[period] as readonly number[];
  let value = 0;
  for (const [measure, factor] of amount.factors) value += (sums[measure] as number) * factor;
  return value;
}

export function toTableSum({ space: { scan }, rows: { window, options }, amount }: SumCandidate): TableSum {
  return {
    table: scan.table.name,
    sql: amount.write?.(options.find(({ negative }) => negative)?.negative) ?? scan.part?.sql ?? '',
    filter: options.flatMap(({ conditions }) => conditions).join(' AND ') || undefined,
    time: window.name,
  };
}

/** The steps from the scan's starting point to the candidate, each with the value in the first period after it. */
export function traceCandidate(
  { space, rows, amount }: SumCandidate,
  startsAnew: boolean,
): { changes: readonly DefinitionChange[]; value: number }[] {
  const { scan, choices } = space;
  const current = choices.map(([option]) => option);
  const after = (window: TimeWindow, count: number): SumCandidate => {
    const options = [...rows.options.slice(0, count), ...current.slice(count)];
    return { space, amount, rows: selectRows(scan, window, options, 1, [...scan.groups.keys()]) };
  };
  const step = (changes: readonly DefinitionChange[], candidate: SumCandidate): ReturnType<typeof traceCandidate> =>
    changes.length > 0 ? [{ changes, value: candidateValue(candidate, 0) }] : [];
  const start = after(scan.windows[0] as TimeWindow, 0);
  const text = startsAnew ? tableSumText(toTableSum(start)) : amount.write?.();
  return [
    ...step(text ? [{ kind: 'amount', text }] : [], start),
    ...step([rows.window.change ?? []].flat(), after(rows.window, 0)),
    ...rows.options.flatMap(({ changes }, index) => step(changes, after(rows.window, index + 1))),
  ];
}

function selectRows(
  { groups, windows, measures }: TableScan,
  window: TimeWindow,
  options: readonly RowOption[],
  periodCount: number,
  among: readonly number[],
): RowSelection {
  const windowIndex = windows.indexOf(window);
  const sums = Array.from({ length: periodCount }, (_, period) => {
    const totals = measures.map(() => 0);
    for (const at of among) {
      const group = groups[at] as ScanGroup;
      if (!group.isInPeriod[windowIndex]?.[period]) continue;
      let weight = 1;
      for (const { weights } of options) weight *= weights[at] as number;
      for (let measure = 0; measure < totals.length; measure++)
        (totals[measure] as number) += weight * (group.sums[measure] as number);
    }
    return totals;
  });
  return { window, options, sums };
}
