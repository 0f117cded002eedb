import type { Column, ColumnRef, Join } from '../sql/schema.js';
import type { Grain, NamedPeriod } from '../text/periods/period.js';
import type { SchemaWithDialect } from './expression.js';
import type { Formula } from './metrics/formula.js';
import type { MetricBands, TimePart } from './queries/metric-query.js';
import type { ValueVerdict } from './sensitivity/judge-values.js';

/**
 * A semantic model resolved against its schema: every table and column is spelled as the schema spells it.
 * An agent with no model file has one too, holding only the joins that foreign keys give.
 */
export interface SemanticModel {
  /** Changes whenever the file does. */
  readonly version: string;
  readonly tables: readonly TableModel[];
  readonly joins: readonly Join[];
  /** Foreign keys that have disappeared. Grants withhold what these used to limit. */
  readonly lostKeys?: readonly Join[];
  readonly metrics: readonly Metric[];
  readonly dimensions: readonly Dimension[];
  readonly periods?: readonly PeriodDefinition[];
  /** Its funnels and retention. */
  readonly sequences?: readonly Sequence[];
  readonly overviews?: readonly Overview[];
  readonly terms: readonly GlossaryTerm[];
  readonly examples: readonly ModelExample[];
  /** What the sampled values of text and JSON columns look like. Left out where no person reads rows through the model. */
  readonly valueVerdict?: (column: Column) => ValueVerdict | undefined;
  /** The data is the asker's own file, so only the names and values that are sensitive in any table count. */
  readonly uploaded?: true;
  /** Set only in a person's view: groups of fewer rows are withheld from them. */
  readonly minGroupSize?: number;
  /** Likewise: the tables that they see, whose columns a query may name though the model does not describe them. */
  readonly source?: SchemaWithDialect;
}

export interface TableModel {
  readonly name: string;
  readonly names: readonly string[];
  readonly description?: string;
  readonly key: readonly string[];
  /** `key` is checked before a join unless this is false. */
  readonly checkKey?: boolean;
  readonly time?: TimeColumn;
  /** Its other date columns, which a query's `timeColumn` can name. Their words are in `columns`. */
  readonly otherTimes?: readonly TimeColumn[];
  /** Rows that fail it never count; the guard applies it to every query. Its columns are the table's own. */
  readonly filter?: string;
  /** The columns that `filter` names. */
  readonly filterReads?: readonly string[];
  readonly columns: readonly ColumnModel[];
  /** The column that people call a row by, such as an order's number or a customer's name. */
  readonly title?: string;
  /** The columns and dimensions that a list of its rows shows. */
  readonly details?: readonly string[];
}

export interface ColumnModel {
  readonly name: string;
  readonly names: readonly string[];
  readonly description?: string;
  /** Left out, it is judged from the column's name, comment, values and sources. */
  readonly sensitive?: boolean;
  readonly format?: 'number' | 'currency' | 'percent';
  readonly unit?: string;
  /** A stored value times this is the value that people see and type: 0.01 for money that is stored in cents. */
  readonly scale?: number;
  /** Labels for stored values. */
  readonly values?: Readonly<Record<string, readonly string[]>>;
}

export interface TimeColumn extends ColumnRef {
  /**
   * `date` and `yyyymmdd` are days, and `month` and `yyyymm` are months, all with no time zone. `datetime` and `text`
   * are in the datasource's time zone. `zoned_text` ends in `Z` or an offset. An `unknown` column cannot be queried
   * until `detectTimeStorage` or the file determines its format.
   */
  readonly storage:
    | 'date'
    | 'datetime'
    | 'zoned'
    | 'text'
    | 'zoned_text'
    | 'yyyymmdd'
    | 'month'
    | 'yyyymm'
    | 'epoch'
    | 'epoch_ms'
    | 'unknown';
  /** Neither the column's type nor the file determines `storage`, so `detectTimeStorage` samples the values. */
  readonly unsettled?: boolean;
  /** `storage` comes from the file, and `detectTimeStorage` checks it against the values. */
  readonly declared?: boolean;
  /** The values do not fit the file's `storage`, so this one is what they show. */
  readonly contradicted?: boolean;
  /** Each row stands for the whole of the week, month, quarter or year that holds its date. `day` says that it does not. */
  readonly covers?: Grain;
  /** A month in which a row's quarter or year starts. Left out, they are calendar ones. */
  readonly firstMonth?: number;
}

export interface NamedDefinition {
  /** Its key in the file. */
  readonly name: string;
  /** Its name in SQL and in results, where `name` is a query's own text. */
  readonly alias?: string;
  /** The words people use, in any language; never empty. The first in each language is the label. */
  readonly names: readonly string[];
  readonly description?: string;
  /** Every column that its own SQL and filter read, or its parts' for a formula. Join keys and time columns are not listed. */
  readonly reads: readonly ColumnRef[];
  /** The column or function whose times are text, and which its SQL would compute on as digits. It cannot be queried. */
  readonly timeUsedAsNumber?: string;
}

/** `distinct` counts different values, and `extreme` is a minimum or a maximum. */
export type MetricNature = 'sum' | 'count' | 'distinct' | 'average' | 'ratio' | 'balance' | 'extreme' | 'percentile';

/** How a metric behaves. Settled when the model loads; code outside the compiler asks these, and not how it is defined. */
export interface MetricTraits {
  /** Left out if unknown, and then no wording may rely on it. */
  readonly nature?: MetricNature;
  /** With `sum`, groups add up to the whole. `count` is a sum or count that does not, such as a distinct count. */
  readonly additivity: 'sum' | 'count' | 'other';
  /** Whether the values of separate periods add up too. */
  readonly addsOverTime: boolean;
  /** Whether it is read at a moment, as a balance is, and not over a period. */
  readonly isLevel: boolean;
  readonly isZeroWhenEmpty: boolean;
  /** For a value that is no number, such as the latest order date: the column whose type it has. */
  readonly valueColumn?: Column;
  /** Where decimals are floating point, rounding to this many gives the figure that exact arithmetic would. */
  readonly exactDecimals?: number;
}

/** Which rows count for a period. With `eachDay`, a level is read on every day of it, and those are averaged. */
export type TimeRule =
  | { readonly kind: 'within' }
  /** Those of its last day with data. Only the last of a day counts for each entity that `snapshotOf` is the key of. */
  | { readonly kind: 'last'; readonly snapshotOf?: readonly string[]; readonly eachDay?: true }
  /** Those of each day, whose values are then averaged. */
  | { readonly kind: 'average' }
  /** Those open on its last day: their time is no later, and their `until` is later or not set. */
  | { readonly kind: 'open'; readonly until?: TimeColumn; readonly includesEnd?: boolean; readonly eachDay?: true };

/** The part counts the values of `column` for which its aggregate passes the test. */
export interface EntityTest {
  readonly column: ColumnRef;
  /** The SQL that follows the aggregate: `>= 2`. */
  readonly having: string;
  /** Those of the aggregate. */
  readonly exactDecimals?: number;
}

/** The rows of another part, in the query's period or at any time. */
export interface AbsentRows {
  readonly part: MetricPart;
  readonly inPeriod: boolean;
}

/** One aggregate over the rows of one table. It has the name of the metric that defines it. */
export interface MetricPart extends NamedDefinition, MetricTraits {
  readonly table: string;
  readonly sql: string;
  readonly filter?: string;
  /** The columns by which its filter, or a condition inside its aggregate, leaves rows out. */
  readonly definedBy?: readonly ColumnRef[];
  /** Its own, or else its table's. */
  readonly time?: TimeColumn;
  readonly timeRule: TimeRule;
  readonly per?: EntityTest;
  /** The column of words that its SQL would compute with. It cannot be queried. */
  readonly textUsedAsNumber?: string;
  /** The metrics that give the same number from finer tables. */
  readonly alsoFrom?: readonly string[];
  /** Set only in a query's plan: the one of `alsoFrom` whose definition this now has. */
  readonly takenFrom?: string;
  /** Likewise: a row does not count if one of these has rows that point at it. */
  readonly absent?: readonly AbsentRows[];
  /**
   * Set only in a person's view of the model: the dimensions that their visible joins reach by a different path than
   * the full model does.
   */
  readonly outOfReach?: readonly string[];
}

/** Every metric is arithmetic over parts. One that is defined on a table is just its own part. */
export interface Metric extends NamedDefinition, MetricTraits {
  readonly format: 'number' | 'currency' | 'percent';
  readonly unit?: string;
  /** The direction that is good news, if the file says. */
  readonly better?: 'higher' | 'lower';
  /** The dimensions that "why" tries. */
  readonly explainBy?: readonly string[];
  /** The name of the metric that holds its target. Left out for a person who may not see that one. */
  readonly target?: string;
  readonly parts: readonly MetricPart[];
  /** Its names are those of `parts`: the formulas that it uses are written out. */
  readonly arithmetic: Formula;
  /** As the file has it. */
  readonly formula?: string;
  /** The metrics that its formula names, at any depth. */
  readonly uses: readonly string[];
}

export interface Dimension extends NamedDefinition {
  readonly table: string;
  readonly sql: string;
  /** Other words for stored values. */
  readonly values: Readonly<Record<string, readonly string[]>>;
  readonly via?: ColumnRef;
  /** The column of `table` that holds a person's email or id. The filter `me` needs it. */
  readonly person?: string;
  /** Only on a field that a query makes: a part of the metric's own time, or a plain column. Neither has `sql`. */
  readonly timePart?: TimePart;
  readonly column?: ColumnModel;
  /** From a query's grouping, or the default of an `age`. */
  readonly bands?: FieldBands;
  /** Set if its value depends on the period asked about. Nothing is stored for it, so its `sql` is just NULL. */
  readonly relative?: RelativeRule;
  /** For `first`: the rows that can be someone's first. */
  readonly filter?: string;
}

/** Days are whole, so their bands are named by both ends: 1–30, 31–60. */
export type FieldBands = MetricBands & { readonly ofDays?: boolean };

export type RelativeRule =
  /** The days from `time` to the day on which a level is read, or else to today. */
  | { readonly kind: 'age'; readonly time: TimeColumn }
  /** `returning` if the same `who` has a row before the period or bucket, and otherwise `new`. */
  | { readonly kind: 'first'; readonly time: TimeColumn; readonly who: ColumnRef };

/** The rows of a dimension's table that are one person's. With no `values`, there are none. */
export interface AskerRows {
  /** The dimension's values in them: usually the person's name. */
  readonly values: readonly string[];
  /** Set if someone else has one of those values too. With no `keys`, the two cannot be told apart. */
  readonly shared?: { readonly column?: string; readonly keys?: readonly string[] };
}

/** One entry of `periods`. With `rows`, its occurrences are in a table and are read later. */
export interface PeriodDefinition extends NamedPeriod {
  readonly key: string;
  readonly rows?: PeriodRows;
}

/** SQL over one row of `table`. `to` is the last day. */
export interface PeriodRows {
  readonly table: string;
  readonly name?: string;
  readonly from: string;
  readonly to: string;
  readonly year?: string;
  readonly filter?: string;
}

/** Something that people do, at a time: a funnel's step, or the start or the return of a retention. */
export interface SequenceStep extends NamedDefinition {
  readonly table: string;
  readonly who: ColumnRef;
  readonly time: TimeColumn;
  readonly filter?: string;
  /** `who` is a key of the table. */
  readonly isOnePerWho: boolean;
}

/** A funnel, or a retention, whose two steps are its start and its return. */
export interface Sequence extends NamedDefinition {
  readonly kind: 'funnel' | 'retention';
  readonly steps: readonly [SequenceStep, ...SequenceStep[]];
  /** A funnel's window from its first step, and the same as text. */
  readonly withinMinutes?: number;
  readonly within?: string;
  readonly cohort?: 'first' | 'active';
  /** From the first step's `who` to the table of those people, where only a later step declares that key. */
  readonly whoJoin?: Join;
  /** As for a metric's part. */
  readonly outOfReach?: readonly string[];
}

/** Metrics that are shown together on one card. */
export interface Overview extends Pick<NamedDefinition, 'name' | 'names'> {
  readonly metrics: readonly string[];
  /** The dimensions that the first metric is split by. */
  readonly by: readonly string[];
}

export interface GlossaryTerm {
  readonly names: readonly string[];
  readonly means: string;
}

export interface ModelExample {
  readonly question: string;
  readonly sql: string;
  /** Set for an answer that a reviewer verified: the day that its question's periods count from. */
  readonly askedOn?: string;
}
