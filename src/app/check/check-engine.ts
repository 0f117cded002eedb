import type { Agent } from '../../agent/agent.js';
import { Problem } from '../../base/problem.js';
import { unknownRowCount } from '../../datasources/driver.js';
import { type CompileContext, compileMetricQuery } from '../../semantic/compiler/compile.js';
import { canGroupBy, hasTimeColumn } from '../../semantic/metrics/metric-capabilities.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { widenToRows } from '../../semantic/row-spans.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Cell } from '../../sql/result.js';
import { calendarAt } from '../../text/periods/calendar.js';
import { addDays } from '../../text/periods/days.js';
import type { Calendar, Period } from '../../text/periods/period.js';
import { unrestrictedReader } from '../drafting/verify-model.js';
import { formatCountWithNoun, okItem, type SetupCheckContext, type SetupCheckItem } from './check-item.js';
import { type EngineTrial, listEngineProbes } from './engine-probes.js';
import { listStoppingTrials } from './stopping-trials.js';

const maxTables = 20;
const comparedDays = 35;
const maxEstimatedRows = 5_000_000;
const limits = { timeoutMs: 10_000, sample: true, fresh: true };

/** Runs each kind of SQL that Tabletalk writes on the agent's engine, one statement at a time, and checks the answers. */
export async function checkEngine(
  name: string,
  { workspace, now }: Pick<SetupCheckContext, 'workspace' | 'now'>,
): Promise<SetupCheckItem[]> {
  // The agent's own check reports why it does not open.
  const agent = await workspace.agent(name).catch(() => undefined);
  return agent ? runEngineTrials(agent, calendarAt(now(), workspace.config())) : [];
}

export async function runEngineTrials(
  { name, datasource, schema, model }: Pick<Agent, 'name' | 'datasource' | 'schema' | 'model'>,
  calendar: Calendar,
): Promise<SetupCheckItem[]> {
  const { dialect, timezone: dataTimezone } = datasource;
  const reader = unrestrictedReader(datasource, schema, model);
  const title = `Agent ${name} on ${dialect.name}`;
  const items: SetupCheckItem[] = [];
  const note = (level: SetupCheckItem['level'], text: string): void =>
    void items.push({ level, text: `${title}: ${text}` });
  let passed = 0;
  async function runAll(trials: readonly EngineTrial[]): Promise<void> {
    for (const [trial, run] of trials) {
      try {
        const fault = await run();
        if (fault) note('error', `${trial}: ${fault}`);
        else passed++;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        const isUnproven = [
          'query_timeout',
          'cannot_answer',
          'metric_invalid',
          'result_too_large',
          'group_too_small',
        ].includes(error.code);
        note(isUnproven ? 'warning' : 'error', `${trial}${isUnproven ? ' not checked' : ''}: ${error.message}`);
      }
    }
  }

  await runAll(
    listEngineProbes(dialect).map(({ name: probe, sql, expected }) => [
      probe,
      async () => {
        const found = (await reader.read(sql, limits)).rows[0]?.[0];
        const isRight =
          typeof expected === 'number' ? found != null && isClose(Number(found), expected) : found === expected;
        return isRight ? undefined : `${sql} gives ${found}, and should give ${expected}.`;
      },
    ]),
  );
  await runAll(listStoppingTrials(datasource, reader));
  // A view can be slow even for one row.
  const tables = reader.schema.tables.filter(({ kind }) => kind === 'table').slice(0, maxTables);
  await runAll(
    tables.map((table) => [
      `table ${table.name}`,
      async () => {
        const columns = table.columns
          .filter(({ type, masked }) => !masked && /^(number|date)/.test(type))
          .slice(0, 100);
        const list = columns.map((column) => dialect.quoteName(column.name)).join(', ') || '1';
        const sql = `SELECT ${list} FROM ${qualifiedTableName(table, dialect)} ${dialect.limitClause(1)}`;
        const found = (await reader.read(sql, limits)).columns;
        const odd = columns.find(({ type }, at) => !dialect.hasDynamicTypes && found[at]?.type !== type);
        return odd && `${odd.name} is a ${odd.type} in the catalog, but does not arrive as one.`;
      },
    ]),
  );

  const context = { model, schema, dialect, calendar, dataTimezone };
  const query = chooseQuery(context);
  if (!query) note('warning', 'metric queries not checked: no sum or count has a time column and a dimension.');
  else
    await runAll([
      [
        'cost estimate',
        async () => {
          const rows = await datasource.estimate(reader.guard(compileMetricQuery(query, context).sql, 'defined'));
          if (rows >= unknownRowCount)
            note('warning', 'the cost of a query is unknown, so a `costly` rule always asks.');
          else if (rows > maxEstimatedRows) {
            note('warning', `metric queries not checked: each would read about ${rows} rows.`);
            return undefined;
          }
          await runAll(
            metricTrials(query, async (each) => {
              const { rows: found, truncated } = await reader.read(compileMetricQuery(each, context).sql, limits);
              if (truncated || found.length === 0)
                throw new Problem('check_rows_unfit', { metric: query.metrics.join(), days: comparedDays });
              return found;
            }),
          );
          return undefined;
        },
      ],
    ]);
  return [okItem(`${title}: ${formatCountWithNoun(passed, 'engine check')} passed`), ...items];
}

/** The first metric that adds up, by a dimension, over days that are complete and so do not change between queries. */
function chooseQuery({ model, calendar }: CompileContext): MetricQuery | undefined {
  const recent = { start: addDays(calendar.today, -comparedDays), end: calendar.today };
  for (const metric of model.metrics.filter((each) => each.addsOverTime && hasTimeColumn(each))) {
    const dimensions = model.dimensions.filter((each) => canGroupBy(model, metric, each));
    // One with named values has few of them.
    const dimension = dimensions.find(({ values }) => Object.keys(values).length > 0) ?? dimensions[0];
    const period = metric.parts.reduce(
      (wide: Period, { time }) => (time ? widenToRows(wide, time, calendar) : wide),
      recent,
    );
    if (dimension) return { metrics: [metric.name], by: [dimension.name], period };
  }
  return undefined;
}

/** The engine's shares, running totals and ranks must equal those worked out here from its plain rows. */
function metricTrials(
  query: MetricQuery,
  run: (query: MetricQuery) => Promise<readonly (readonly Cell[])[]>,
): EngineTrial[] {
  const last = (row: readonly Cell[] | undefined): number => Number(row?.at(-1));
  const sum = (rows: readonly (readonly Cell[])[]): number => rows.reduce((total, row) => total + last(row), 0);
  const verdict = (isRight: boolean): string | undefined =>
    isRight ? undefined : `the figures of ${query.metrics} do not agree.`;
  const monthly = { ...query, grain: 'month' as const };
  let plain: ReturnType<typeof run> | undefined;
  const getPlain = (): ReturnType<typeof run> => (plain ??= run(monthly));
  const everyRow =
    (change: Partial<MetricQuery>, expected: (row: readonly Cell[], rows: readonly (readonly Cell[])[]) => number) =>
    async (): Promise<string | undefined> => {
      const rows = await getPlain();
      return verdict((await run({ ...monthly, ...change })).every((row) => isClose(last(row), expected(row, rows))));
    };
  const inMonth = ([month]: readonly Cell[], rows: readonly (readonly Cell[])[]): (readonly Cell[])[] =>
    rows.filter(([other]) => other === month);
  return [
    ['totals', async () => verdict(isClose(sum(await getPlain()), sum(await run({ ...query, by: [] }))))],
    [
      'shares',
      everyRow({ share: true }, (row, rows) => {
        const whole = sum(inMonth(row, rows));
        return whole === 0 ? 0 : Number(row[2]) / whole;
      }),
    ],
    [
      'running totals',
      everyRow({ running: true }, ([month, key], rows) =>
        sum(rows.filter((row) => row[1] === key && String(row[0]) <= String(month))),
      ),
    ],
    [
      'top N within groups',
      everyRow({ limit: 1, limitPer: ['time'] }, (row, rows) => Math.max(...inMonth(row, rows).map(last))),
    ],
  ];
}

function isClose(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));
}
