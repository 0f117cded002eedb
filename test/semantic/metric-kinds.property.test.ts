import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { clubModel, clubSql, firstDay, members, plans, visits } from './club.js';
import { calendar, type Modelled, modelled } from './modelled.js';

const { today } = calendar;
const plus = (day, days) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
const allDays = Array.from({ length: 220 }, (_, index) => plus('2024-09-01', index));
const bucketOf = (day, grain) =>
  ({ day, week: plus(day, -((new Date(day).getUTCDay() + 6) % 7)), month: `${day.slice(0, 7)}-01` })[grain];
const before = (bucket, grain) =>
  grain === 'month' ? bucketOf(plus(bucket, -1), grain) : plus(bucket, grain === 'week' ? -7 : -1);

const sum = (values) => values.reduce((total, value) => total + (value ?? 0), 0);
const known = (values) => values.filter((value) => value !== null);
const ratio = (a, b) => (a === null || !b ? null : a / b);
const percentile = (values, fraction) => {
  const sorted = known(values).sort((a, b) => a - b);
  const place = fraction * (sorted.length - 1);
  const [low, high] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return sorted.length === 0 ? null : low + (high - low) * (place - Math.floor(place));
};
const column = (rows, name) => rows.map((row) => row[name]);
const byMember = (rows) =>
  [...new Set(known(column(rows, 'member_id')))].map((id) => rows.filter((row) => row.member_id === id));

/** A cell is the rows of one group, and the days that are counted for it. */
const within = (cell, days = cell.days) => cell.visits.filter(({ day }) => !days || days.includes(day));
const closing = ({ days }) => days?.filter((each) => each <= today).at(-1) ?? today;
const open = (cell, outlasts = (end, day) => end > day) =>
  cell.plans.filter(
    (row) => row.started_at.slice(0, 10) <= closing(cell) && outlasts(row.ended_on ?? '9', closing(cell)),
  );
const daily = (measure) => (cell) => {
  const values = known(cell.loaded.map((day) => measure(within(cell, [day]))));
  return ratio(sum(values), values.length);
};
const spent = (rows) => sum(column(rows, 'spent'));
const visitors = (rows) => byMember(rows).length;
const naive = {
  spent: (cell) => (cell.perDay ? daily(spent)(cell) : spent(within(cell))),
  visitors: (cell) => (cell.perDay ? daily(visitors)(cell) : visitors(within(cell))),
  typical: (cell) => percentile(column(within(cell), 'spent'), 0.5),
  spread(cell) {
    const rows = within(cell).filter(({ minutes }) => minutes > 10);
    const minutes = column(rows, 'minutes');
    return rows.length === 0
      ? null
      : percentile(minutes, 0.9) / 2 - Math.min(...minutes) + known(column(rows, 'spent')).length;
  },
  dau: daily(visitors),
  daily_long: daily((rows) => rows.filter(({ minutes }) => minutes > 45).length),
  daily_peak: daily((rows) => percentile(column(rows, 'minutes'), 1)),
  daily_typical: daily((rows) => percentile(column(rows, 'minutes'), 0.5)),
  regulars(cell) {
    const count = (rows) => byMember(rows).filter(({ length }) => length >= 3).length;
    return cell.perDay ? daily(count)(cell) : count(within(cell));
  },
  small: (cell) =>
    byMember(within(cell).filter(({ minutes }) => minutes > 10)).filter((rows) => spent(rows) < 60).length,
  mrr: (cell) => sum(column(open(cell), 'fee')),
  doubled: (cell) => byMember(open(cell)).filter(({ length }) => length >= 2).length,
  signed: (cell) => open(cell, () => true).length,
  covered: (cell) => visitors(open(cell, (end, day) => end >= day)),
  regular_rate: (cell) => ratio(naive.regulars({ ...cell, perDay: false }), visitors(within(cell))),
  stickiness: (cell) => ratio(naive.dau(cell), visitors(within(cell))),
};

const planMetrics = ['mrr', 'doubled', 'signed', 'covered'];
/** The data is in UTC, and the questions are asked in Shanghai. */
const local = (time) => time && new Date(Date.parse(`${time}Z`) + 8 * 3_600_000).toISOString();
const timezone = 'Asia/Shanghai';
const withRegion = (row) => ({ ...row, region: members.find(({ id }) => id === row.member_id)?.region ?? null });
const tables = {
  visits: visits.map((row) => ({
    ...withRegion(row),
    channel: row.channel ?? 'desk',
    day: local(row.seen_at)?.slice(0, 10),
  })),
  plans: plans.map((row) => ({ ...withRegion(row), started_at: local(row.started_at) })),
};
const values = {
  region: ['east', 'west', 'north', null],
  channel: ['app', 'web', 'desk'],
  tenure: ['≤ 0', '1–30', '> 30'],
  standing: ['new', 'returning', null],
};

/** The dimensions that depend on the days counted. */
function relativeValues(row, days) {
  if (row.started_at) {
    const age = (Date.parse(closing({ days })) - Date.parse(row.started_at.slice(0, 10))) / 86_400_000;
    return { tenure: values.tenure[Number(age > 0) + Number(age > 30)] };
  }
  const start = days?.[0] ?? row.day;
  const cameBefore = tables.visits.some(
    (other) => other.member_id === row.member_id && other.minutes > 20 && other.day < start,
  );
  return { standing: row.member_id && (cameBefore ? 'returning' : 'new') };
}

function cellOf({ by, filters, grain, perDay }, keys, days, completeUntil) {
  const passes = (row) =>
    by.every((field, index) => (field in row ? row : relativeValues(row, days))[field] === keys[index]) &&
    filters.every(({ field, op, values }) => values.includes(row[field]) === (op === 'in'));
  const isLoaded = (day) => day >= firstDay && (day < completeUntil || (grain === 'day' && day === completeUntil));
  const loaded = (days ?? allDays).filter(isLoaded);
  return { visits: tables.visits.filter(passes), plans: tables.plans.filter(passes), days, loaded, perDay };
}

const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const question = fc
  .record({
    metrics: fc
      .constantFrom(Object.keys(naive), Object.keys(naive), planMetrics)
      .chain((names) => fc.shuffledSubarray(names, { minLength: 1, maxLength: 3 })),
    by: fc.shuffledSubarray(Object.keys(values), { maxLength: 2 }),
    grain: sometimes(fc.constantFrom('day', 'week', 'month')),
    dates: fc.option(fc.tuple(fc.nat(108), fc.integer({ min: 1, max: 70 })), { nil: undefined, freq: 5 }),
    filter: sometimes(
      fc.record({ op: fc.constantFrom('in', 'not_in'), values: fc.constantFrom(['east'], ['west', 'north']) }),
    ),
    perDay: fc.boolean(),
    compares: fc.boolean(),
    completeUntil: fc.constantFrom(today, plus(today, -3)),
  })
  .map(({ metrics, by, grain, dates, filter, perDay, compares, completeUntil }) => {
    const onPlans = metrics.some((name) => planMetrics.includes(name));
    const start = dates && plus(firstDay, dates[0] - 5);
    const averages =
      !onPlans && !metrics.includes('small') && metrics.some((name) => /^(spent|visitors|regulars)$/.test(name));
    // Where a period is whole buckets that are over, each is compared with the whole of the one before.
    const whole = start && grain && { start: bucketOf(start, grain), end: bucketOf(plus(start, dates[1] + 31), grain) };
    const compare = compares && whole && whole.end <= completeUntil ? 'previous' : undefined;
    const isDaily = (perDay && averages) || metrics.some((name) => /^(dau|daily_|stickiness)/.test(name));
    const fits = {
      region: true,
      channel: !onPlans,
      standing: !onPlans && !isDaily,
      tenure: metrics.every((name) => planMetrics.includes(name)),
    };
    const query = {
      metrics,
      by: by.filter((field) => fits[field]),
      grain,
      period: compare ? whole : start && { start, end: plus(start, dates[1]) },
      filters: filter ? [{ field: 'region', ...filter }] : [],
      perDay: perDay && averages,
      compare,
    };
    return { query, completeUntil };
  });

describe.each(testEngines)('on $name', (engine) => {
  let database: TestDatabase;
  let club: Modelled;
  beforeAll(async () => {
    if (engine.missing) return;
    database = await engine.create(clubSql(engine.name));
    club = await modelled(database, clubModel);
  });
  afterAll(() => database?.drop());

  it.skipIf(engine.missing)('those who did not do something are those of a naive calculation', async () => {
    const drawn = fc.record({
      start: fc.nat(110).map((days) => plus(firstDay, days)),
      other: fc.constantFrom('spent', 'regulars', 'mrr'),
      key: fc.constantFrom('without', 'never'),
      inApp: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.noBias(drawn), async ({ start, other, key, inApp }) => {
      const period = key === 'without' ? { start, end: plus(start, 20) } : undefined;
      const days = period && allDays.filter((day) => day >= period.start && day < period.end);
      const filters = inApp && other !== 'mrr' ? [{ field: 'channel', op: 'in', values: ['app'] }] : [];
      const cell = cellOf({ by: [], filters }, [], days, today);
      const least = other === 'regulars' ? 3 : 1;
      const rows = other === 'mrr' ? open(cell) : within(cell);
      const absent = members.filter(({ id }) => rows.filter((row) => row.member_id === id).length < least);
      const found = await club.rows(
        { metrics: ['members'], by: ['region'], [key]: [other], period, filters },
        { timezone },
      );
      expect(new Map(found)).toEqual(
        new Map(absent.map(({ region }) => [region, absent.filter((each) => each.region === region).length])),
      );
    });
    await fc.assert(property, { seed: 3, numRuns: engine.runs(20) });
  });

  it.skipIf(engine.missing)('each kind of metric equals a naive calculation', { timeout: 600_000 }, async () => {
    const property = fc.asyncProperty(fc.noBias(question), async ({ query, completeUntil }) => {
      const { metrics, by, grain, period, compare } = query;
      const rows = await club.rows(query, { completeUntil, firstDay, timezone });
      const asked = allDays.filter((day) => !period || (day >= period.start && day < period.end));
      const buckets = grain
        ? [...new Set(asked.filter((day) => day <= today).map((day) => bucketOf(day, grain)))]
        : [undefined];
      const groups = by.reduce(
        (keys, field) => keys.flatMap((key) => values[field].map((value) => [...key, value])),
        [[]],
      );
      const daysOf = (bucket, days) => (grain ? days.filter((day) => bucketOf(day, grain) === bucket) : period && days);
      for (const bucket of buckets)
        for (const keys of groups) {
          const lead = grain ? [bucket, ...keys] : keys;
          const found = rows.filter((row) => lead.every((key, index) => row[index] === key));
          const sides = [daysOf(bucket, asked), ...(compare ? [daysOf(before(bucket, grain), allDays)] : [])];
          const cells = sides.map((days) => cellOf(query, keys, days, completeUntil));
          for (const [index, name] of metrics.entries())
            for (const [side, cell] of cells.entries()) {
              const expected = naive[name](cell);
              const label = `${name} of ${lead}, side ${side}`;
              // A group with no rows is left out.
              if (found.length === 0) expect(expected || 0, label).toBe(0);
              else
                expect(
                  found.map((row) => row[lead.length + index * (compare ? 4 : 1) + side]),
                  label,
                ).toEqual([expected === null ? null : expect.closeTo(expected, 6)]);
            }
        }
    });
    await fc.assert(property, {
      seed: engine.name.length,
      numRuns: Number(process.env.PROPERTY_RUNS ?? engine.runs(80)),
      endOnFailure: true,
    });
  });
});
