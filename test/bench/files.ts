// npx tsx test/bench/files.ts [csv|messy|xlsx|parquet]: how an import grows with its rows. Build first.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { DuckDBInstance } from '@duckdb/node-api';
import iconv from 'iconv-lite';
import { importFiles } from '../../src/datasources/file/import-files.js';
import { file, styled, workbook } from '../datasources/file/files.js';

const folder = mkdtempSync(join(tmpdir(), 'tabletalk-bench-'));
const header = ['订单号', '日期', '地区', '客户', '数量', '销售额'];
const rowsOf = <T>(count: number, row: (at: number) => T) => Array.from({ length: count }, (_, at) => row(at));
const region = (at: number) => ['华东', '华南', '华北'][at % 3];
const csv = (count: number, day: (date: number) => string, money: (cents: number) => string) =>
  `${header}\n${rowsOf(count, (at) => [at, day(10 + (at % 19)), region(at), `客户${at % 9973}`, at % 9, money(at * 37)]).join('\n')}\n`;

const makers = {
  csv: (count: number) =>
    file(
      'f.csv',
      csv(
        count,
        (date) => `2024-01-${date}`,
        (cents) => (cents / 100).toFixed(2),
      ),
    ),
  messy: (count: number) => {
    const money = new Intl.NumberFormat('en', { minimumFractionDigits: 2 });
    const text = csv(
      count,
      (date) => `2024年1月${date}日`,
      (cents) => `"￥${money.format(cents / 100)}"`,
    );
    return file('f.csv', iconv.encode(`销售明细,,,,,\n${text}`, 'gbk'));
  },
  xlsx: (count: number) => {
    const rows = rowsOf(count, (at) => [
      at,
      styled('date', 45300 + (at % 19)),
      region(at),
      `客户${at % 9973}`,
      at % 9,
      at * 0.37,
    ]);
    return file('f.xlsx', workbook([{ name: 'f', rows: [header, ...rows] }]));
  },
  parquet: async (count: number) => {
    const connection = await (await DuckDBInstance.create()).connect();
    await connection.run(`COPY (SELECT range id, DATE '2024-01-10' + (range % 19)::INT d, 'r' || range % 3 r,
      'c' || range % 9973 c, range % 9 n, range * 37 / 100 v FROM range(${count})) TO '${folder}/f.parquet'`);
    return file('f.parquet', readFileSync(join(folder, 'f.parquet')));
  },
};

for (const kind of process.argv[2] ? [process.argv[2]] : Object.keys(makers)) {
  let last = Number.NaN;
  for (const count of [1000, 10_000, 100_000, 1_000_000]) {
    const source = await makers[kind](count);
    const delay = monitorEventLoopDelay();
    const [began, before] = [performance.now(), process.memoryUsage.rss()];
    let peak = before;
    const watch = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
    delay.enable();
    await importFiles([source], join(folder, 'bench.duckdb'));
    const ms = performance.now() - began;
    clearInterval(watch);
    const megabytes = (bytes: number) => (bytes / 2 ** 20).toFixed(0);
    console.log(
      `${kind} ${count} rows, ${megabytes(source.bytes.length)} MB: ${ms.toFixed(0)} ms (x${(ms / last).toFixed(1)}),`,
      `+${megabytes(peak - before)} MB, longest stall ${(delay.max / 1e6).toFixed(0)} ms`,
    );
    last = ms;
  }
}
rmSync(folder, { recursive: true });
