import { storageOfValues } from '../../semantic/load/time/stored-time-format.js';
import type { TimeColumn } from '../../semantic/model.js';
import { getResolvedReference, type RelationField, type ResolvedSql } from '../../sql/resolver/resolved-query.js';
import type { Column, Table } from '../../sql/schema.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, findNodes, functionName } from '../../sql/tree.js';
import { sqlTypeName, stripParentheses } from '../sql-analysis/expressions.js';

export interface StoredTime {
  readonly table: Table;
  readonly column: Column;
  readonly storage: TimeColumn['storage'];
}

/** How an expression writes a time. A `moment` is a date or a timestamp, as a type or as ISO text. */
export interface TimeForm {
  readonly kind: 'moment' | 'month' | 'yyyymm' | 'yyyymmdd' | 'epoch';
  /** For an epoch: 1 if it counts seconds, and 1000 if milliseconds. */
  readonly perSecond?: number;
  /** The column that has this form, or gets it through arithmetic. */
  readonly source?: StoredTime;
}

export interface TimeFormContext {
  readonly resolved: ResolvedSql;
  storageOf(table: Table, column: Column): TimeColumn['storage'] | undefined;
}

/** An expression that is read as a time, and the form that it must have. */
export interface TimeReading {
  readonly expr: ExprNode;
  readonly needs: TimeForm;
}

type TimeExprNode = ExprNode & {
  readonly Extract?: { readonly field: unknown; readonly expr: ExprNode };
  readonly AtTimeZone?: { readonly timestamp: ExprNode };
  readonly Floor?: { readonly expr: ExprNode };
  readonly Interval?: unknown;
};

const moment: TimeForm = { kind: 'moment' };
const epoch = (perSecond: number): TimeForm => ({ kind: 'epoch', perSecond });

/** Every engine names its time functions after a unit or a type of time. */
const timeFunction = /date|time|year|quarter|month|week|day|hour|minute|epoch/;
/** These build a time from text in a given format or from its parts, so any form may go in. */
const timeBuilder =
  /^(str_to_date|to_date|to_timestamp|(try_)?strptime|make_?\w+|from_days|period_\w+|todatetime\w*|parsedatetime\w*|yyyymmddtodate|date_parse|parse_datetime)$/;
const epochReaders: Readonly<Record<string, number>> = {
  from_unixtime: 1,
  to_timestamp: 1,
  fromunixtimestamp: 1,
  timestamp_seconds: 1,
  fromunixtimestamp64milli: 1e3,
  timestamp_millis: 1e3,
  epoch_ms: 1e3,
  make_timestamp_ms: 1e3,
  make_timestamp: 1e6,
};
const formatParts: Readonly<Record<string, string>> = {
  '%Y': '2026',
  YYYY: '2026',
  yyyy: '2026',
  '%m': '03',
  MM: '03',
  '%d': '01',
  DD: '01',
  dd: '01',
};

/** Follows an expression through subqueries, CTEs and arithmetic. Undefined if it is no time, or its form is not known. */
export function timeFormOf(
  written: ExprNode | undefined,
  context: TimeFormContext,
  depth: number = 0,
): TimeForm | undefined {
  // A recursive CTE reads itself.
  if (!written || depth > 30) return undefined;
  const formOf = (inner: ExprNode | undefined): TimeForm | undefined => timeFormOf(inner, context, depth + 1);
  const ofField = ({ expr, passesOn, origins: [origin] }: RelationField): TimeForm | undefined => {
    if (expr) return formOf(expr);
    // The parts of a UNION may differ.
    if (passesOn) return passesOn.length === 1 && passesOn[0] ? ofField(passesOn[0]) : undefined;
    const storage = origin && context.storageOf(origin.use.table, origin.column);
    const form = storage && formOfStorage(storage);
    return form && { ...form, source: { table: origin.use.table, column: origin.column, storage } };
  };
  const expr: TimeExprNode = stripParentheses(written);
  const [field] =
    (expr.Subquery ? context.resolved.shapes.get(expr.Subquery) : getResolvedReference(expr, context.resolved))
      ?.fields ?? [];
  if (field) return ofField(field);
  if (expr.Value) return formOfStorage(storageOfValues([expr.Value.text]));
  if (expr.TypedString || expr.AtTimeZone || /^current_(date|timestamp)$/i.test(expr.Identifier?.name ?? ''))
    return moment;
  if (expr.Cast) return isTimeType(expr.Cast.data_type) ? moment : formOf(expr.Cast.expr);
  if (expr.Floor) return formOf(expr.Floor.expr);
  if (expr.Extract) return expr.Extract.field === 'Epoch' ? epoch(1) : undefined;
  if (expr.BinaryOp) return formOfArithmetic(expr.BinaryOp, formOf);
  return expr.Function && formOfCall(expr.Function, formOf);
}

/** What one node reads as a time. */
export function timeReadingsOf(expr: TimeExprNode): TimeReading[] {
  const { Function: call, Cast: cast, BinaryOp: sum } = expr;
  const asMoments = (...inner: (ExprNode | undefined)[]): TimeReading[] =>
    inner.flatMap((each) => (each ? [{ expr: each, needs: moment }] : []));
  if (cast) return isTimeType(cast.data_type) ? asMoments(cast.expr) : [];
  if (sum) return 'Interval' in sum.right && /^(Plus|Minus)$/.test(String(sum.op)) ? asMoments(sum.left) : [];
  if (!call) return asMoments(expr.Extract?.expr, expr.AtTimeZone?.timestamp);
  const [name, args] = [functionName(call), argumentExprs(call)];
  const [first] = args;
  const modifier = args.findIndex(({ Value }) => /^(unixepoch|auto)$/i.test(Value?.text ?? ''));
  const modified = args[modifier - 1];
  if (modified && timeFunction.test(name)) return [{ expr: modified, needs: epoch(1) }];
  const perSecond = args.length === 1 || name === 'from_unixtime' ? epochReaders[name] : undefined;
  if (first && perSecond) return [{ expr: first, needs: epoch(perSecond) }];
  return timeFunction.test(name) && !timeBuilder.test(name) ? asMoments(...args) : [];
}

function formOfStorage(storage: TimeColumn['storage']): TimeForm | undefined {
  if (storage === 'unknown') return undefined;
  if (storage === 'epoch' || storage === 'epoch_ms') return epoch(storage === 'epoch' ? 1 : 1000);
  return storage === 'month' || storage === 'yyyymm' || storage === 'yyyymmdd' ? { kind: storage } : moment;
}

function isTimeType(dataType: unknown): boolean {
  return /^(date|timestamp)/.test(sqlTypeName(dataType));
}

type FormReader = (expr: ExprNode | undefined) => TimeForm | undefined;

function formOfArithmetic(
  { left, op, right }: NonNullable<ExprNode['BinaryOp']>,
  formOf: FormReader,
): TimeForm | undefined {
  const [form, sign] = [formOf(left), String(op)];
  if ('Interval' in right) return moment;
  // The difference of two times is a duration, and any column may be a time.
  const isOffset = !formOf(right) && findNodes(right, 'token').length === findNodes(right, 'Value').length;
  if (sign === 'Plus' || sign === 'Minus') return form?.kind === 'epoch' && isOffset ? form : undefined;
  const number = Number(stripParentheses(right).Value?.text);
  const factor = sign === 'Multiply' ? number : /Divide$/.test(sign) ? 1 / number : Number.NaN;
  if (!form || !Number.isFinite(factor)) return undefined;
  if (form.kind === 'yyyymmdd' && factor === 0.01) return { ...form, kind: 'yyyymm' };
  return form.perSecond ? { ...form, perSecond: Number((form.perSecond * factor).toPrecision(9)) } : undefined;
}

function formOfCall(call: FunctionCallNode, formOf: FormReader): TimeForm | undefined {
  const [name, args] = [functionName(call), argumentExprs(call)];
  if (/^(min|max|coalesce|ifnull|nullif|floor|round)$/.test(name)) return formOf(args[0]);
  if (/^(unix_timestamp|unixepoch|epoch|tounixtimestamp|to_unixtime)$/.test(name)) return epoch(1);
  if (name === 'toyyyymm' || name === 'toyyyymmdd') return { kind: name === 'toyyyymm' ? 'yyyymm' : 'yyyymmdd' };
  if (name === 'epoch_ms') {
    const kind = formOf(args[0])?.kind;
    return kind && (kind === 'moment' ? epoch(1000) : moment);
  }
  if (/^(strftime|date_format|to_char|formatdatetime)$/.test(name) || (name === 'from_unixtime' && args.length > 1)) {
    const format = args.find(({ Value }) => /%|YYYY/i.test(Value?.text ?? ''))?.Value?.text ?? '';
    const sample = format.replace(/%[Ymd]|YYYY|yyyy|MM|DD|dd/g, (part) => formatParts[part] ?? part);
    return format === '%s' ? epoch(1) : formOfStorage(storageOfValues([sample]));
  }
  const givesMoment =
    /^(now|today|todate|curdate|current_(date|timestamp)|date(time|_trunc|_add|_sub)?|to_(date|timestamp)|from_unixtime)$/;
  return givesMoment.test(name) ? moment : undefined;
}
