export type ReadingOption =
  | 'dayFirst'
  | 'monthFirst'
  | 'yearFirst'
  | 'point'
  | 'comma'
  | 'data'
  | 'total'
  | 'breakdown'
  | 'cancelled'
  | 'empty'
  | 'above'
  | 'sum'
  | 'export'
  | 'everyRow'
  | 'once';

/** What a file leaves open, and the ways to read it. Every reading gives the same tables and columns. */
export interface ReadingQuestion {
  readonly id: string;
  readonly kind:
    | 'dateOrder'
    | 'decimalMark'
    | 'total'
    | 'breakdown'
    | 'struck'
    | 'blankLabels'
    | 'measures'
    | 'repeats'
    | 'largeSheet';
  /** The first is loaded until someone chooses. */
  readonly options: readonly ReadingOption[];
  /** The columns whose values depend on the answer. If absent, the table's rows do. */
  readonly columns?: readonly string[];
  /** The column that says which measure each row is. A query that reads it needs no answer. */
  readonly namedBy?: { readonly column: string; readonly values: readonly string[] };
  readonly line?: number;
  readonly value?: string;
}

/** The option that was chosen, by the id of its question. */
export type FileReadings = Readonly<Record<string, string>>;

/** Gives the chosen option. If there is none yet, it records the question and gives the first. */
export type ChooseReading = <Option extends ReadingOption>(
  question: Omit<ReadingQuestion, 'id' | 'options'>,
  options: readonly [Option, ...Option[]],
) => Option;

/** Those of a thread's choices that answer these tables' questions, in a fixed order, so that they can key a cache. */
export function applicableReadings(
  tables: readonly { readonly questions?: readonly ReadingQuestion[] }[],
  chosen: FileReadings,
): FileReadings {
  const ids = tables.flatMap(({ questions = [] }) => questions.map(({ id }) => id));
  return Object.fromEntries(ids.flatMap((id) => (chosen[id] ? [[id, chosen[id]]] : [])));
}
