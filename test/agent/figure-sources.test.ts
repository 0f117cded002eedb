import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

const question = 'How are we doing against the goal of 1.5万 that the board set?';
let project: RequestHarness;
beforeAll(async () => {
  project = await startRequestHarness({ engine: 'duckdb' });
  return project.close;
});
beforeEach(() => {
  project.model.reset();
});

describe('a figure from no table', () => {
  it.each([
    'select 4200000 as revenue',
    'select 15000 as revenue',
    'select 4200000 as revenue from orders limit 1',
    "select '¥4.2M' as revenue from orders limit 1",
    "select 'about four million' as revenue",
    'select max(4200000) as revenue from orders',
    'select 5000.55 - 1000 as growth',
    'with t as (select 4200000 as v from orders) select round(avg(v), 2) as revenue from t',
    "select 'East' as region, 100 as revenue union all select 'South', 200",
    "select * from (values ('East', 100), ('South', 200)) t (region, revenue)",
    'select count(*) from (select 1 union all select 2) t',
    'select region, 4200000 as revenue from orders group by region',
    'select sum(amount) as revenue, 0 as refunds from orders',
    'select sum(amount) as revenue, 20000 as goal from orders',
    "select 'ours' as side, sum(amount) from orders union all select 'theirs', 4200000",
    'select count(*) * 0 + 4200000 as revenue from orders',
    'select sum(amount) + 4200000 as revenue from orders',
    'select round((4200000 - sum(amount)) / 100.0, 2) as revenue from orders',
    'with t as (select sum(amount + 5000) as n from orders) select coalesce(n, 0) from t',
    'select sum(amount) - sum(amount) + 42 as revenue from orders',
    'select case when count(*) > 0 then 4200000 end as revenue from orders',
    'select if(count(*) > 0, 4200000, 0) as revenue from orders',
    'select coalesce(sum(amount), 4200000) as revenue from orders where id < 0',
    "select region, max(case region when 'East' then 4200000 else 3100000 end) from orders group by region",
    'with t as (select count(*) * 0 as n from orders) select round(n + 4200000, 2) from t',
  ])('is sent back twice and never shown: %s', async (sql) => {
    project.model.replies(sqlModelReply(sql), sqlModelReply(`${sql} `), sqlModelReply(`${sql};`));
    const reply = await project.ask(question);
    expect(reply.status).not.toBe('answered');
    expect(project.model.calls[1].prompt).toMatch(/from (any|no) table/);
  });

  it('is answered once it is repaired', async () => {
    project.model.replies(sqlModelReply('select 4200000 as revenue'), sqlModelReply('select sum(amount) from orders'));
    expect(await project.ask(question)).toMatchObject({ status: 'answered', rows: [['6601.15']] });
  });

  it('is not in a step of an analysis either', async () => {
    const step = { id: 'a', title: 'Revenue', do: { kind: 'sql', sql: 'select 4200000 as revenue' } };
    project.model.replies({ kind: 'plan', steps: [step] }, sqlModelReply('select count(*) from orders'));
    expect(await project.ask(question)).toMatchObject({ rows: [['5']] });
    expect(project.model.calls[1].prompt).toContain('from any table');
  });

  it.each([
    'select count(*) from orders',
    'select sum(1) from (select distinct region from orders) t',
    'select (select count(*) from orders) * 1.0 / (select count(*) from customers)',
    'with t as (select count(*) as n from orders) select n * 2 from t',
    'select exists (select 1 from orders where amount > 900)',
    "select 'Top 10' as label, sum(amount) * 1.13 from orders",
    'select sum(amount) as revenue, 15000 as goal, sum(amount) / 15000 as reached from orders',
    "select 1 as step, 'ordered', count(*) from orders union all select 2, 'lines', count(*) from order_lines",
    'select sum(amount) as paid, 0 as units from orders union all select 0, sum(quantity) from order_lines',
    "select current_date - 7 as since, date '2025-01-01' as launch, count(*) from orders",
    'select n, count(id) from generate_series(3, 9) t (n) left join orders on id = n group by n',
    'select (sum(quantity) + 3599) / 3600, max(id) + 28800, sum(quantity) - 15000, count(*) + 1 from order_lines',
    'select row_number() over (order by amount), amount from orders',
    'select avg(case when amount > 900 then 1000.0 else 0 end), sum(case when id > 1 then 500 end) from orders',
    'select case when amount >= 1000 then 1000 when amount > 499 then 500 else 0 end, count(*) from orders group by 1',
    'select case when id > 2 then 2025 else 2024 end, case when id > 1 then 5 else 3 end from orders',
    'select case when id = 1 then 15000 end as goal, coalesce(amount, 0), 1000 - amount from orders',
    'select sum(amount * case when id = 1 then 720 else 1 end) from orders',
  ])('is not found in %s', async (sql) => {
    project.model.replies(sqlModelReply(sql));
    expect(await project.ask(question)).toMatchObject({ status: 'answered', usage: { modelCalls: 1 } });
  });
});
