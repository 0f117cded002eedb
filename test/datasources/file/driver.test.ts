import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterEach, expect, test, vi } from 'vitest';
import { openDriver } from '../../../src/datasources/file/driver.js';
import { isTableFile } from '../../../src/datasources/file/file-kind.js';
import { importFiles } from '../../../src/datasources/file/import-files.js';
import type { FileSchema } from '../../../src/datasources/file/import-summary.js';
import { fileLimits } from '../../../src/datasources/file/limits.js';
import { unguardedSql } from '../../support/databases.js';
import { file, inFolder, read } from './files.js';

const open = (path: string) =>
  openDriver({ url: `file:${path}`, timeoutMs: 10_000, maxRows: 100, timezone: 'UTC', concurrency: 2 });

const parquetOf = (select: string) =>
  inFolder(async (folder) => {
    const connection = await (await DuckDBInstance.create()).connect();
    await connection.run(`COPY (${select}) TO '${folder}/f.parquet'`);
    connection.closeSync();
    return file('f.parquet', readFileSync(join(folder, 'f.parquet')));
  });

afterEach(() => vi.unstubAllEnvs());

test('follows its file through a change and a fault, stays locked down, and leaves nothing behind', () =>
  inFolder(async (folder) => {
    const [path, temporary] = [join(folder, 'sales.CSV'), join(folder, "it's [tmp]")];
    mkdirSync(temporary);
    vi.stubEnv('TMPDIR', temporary);
    const driver = open(path);
    const total = async () => (await driver.query(unguardedSql('SELECT sum(v) FROM sales'))).rows;
    await expect(driver.introspect()).rejects.toMatchObject({ code: 'database_missing' });

    writeFileSync(path, 'k,v\na,0.1\nb,0.2\n');
    expect(await Promise.all([total(), total()])).toEqual([[['0.3']], [['0.3']]]);
    await expect(driver.query(unguardedSql(`FROM read_csv('${path}')`))).rejects.toMatchObject({ name: 'Problem' });

    writeFileSync(path, 'k,v\na,1,2,3\nb,1\nc,1\n"');
    await expect(driver.introspect()).rejects.toMatchObject({ code: 'bad_file' });
    expect(await total()).toEqual([['0.3']]);

    writeFileSync(path, 'k,v,w\na,5,1\n');
    expect((await driver.introspect()).tables[0]?.columns).toHaveLength(3);
    expect(await total()).toEqual([['5']]);

    truncateSync(path, fileLimits.bytes + 1);
    await expect(driver.introspect()).rejects.toThrow('sales.CSV: It is larger than 200 MB');
    await driver.close();
    expect(readdirSync(temporary)).toEqual([]);
  }));

test('reads a folder, follows its files, and reads them as a query chose without changing other queries', () =>
  inFolder(async (folder) => {
    writeFileSync(join(folder, 'sales_2026-01.csv'), 'day,v\n1/2/2026,1\n');
    writeFileSync(join(folder, '~$open.xlsx'), 'lock');
    writeFileSync(join(folder, 'sales_2026-02.csv'), 'day,v\n2/1/2026,2\n');
    const driver = open(folder);
    const { imported } = (await driver.introspect()) as FileSchema;
    const readings = { [imported?.tables[0]?.questions?.[0]?.id ?? '']: 'monthFirst' };
    const sql = unguardedSql('SELECT sum(v) FROM sales WHERE month(day) = 1');
    expect((await driver.query(sql, { readings })).rows).toEqual([['1']]);
    expect((await driver.query(sql)).rows).toEqual([['2']]);

    writeFileSync(join(folder, 'sales_2026-03.csv'), 'day,v\n1/3/2026,4\n');
    await driver.introspect();
    expect((await driver.query(sql, { readings })).rows).toEqual([['5']]);
    await driver.close();
  }));

test('an import that is stopped or refused leaves no file', () =>
  inFolder(async (folder) => {
    const stop = new AbortController();
    const reading = importFiles([file('a.csv', `k,v\n${'a,1\n'.repeat(3e6)}`)], join(folder, 'a.duckdb'), stop.signal);
    await expect.poll(() => readdirSync(folder, { recursive: true }).length).toBeGreaterThan(1);
    stop.abort(new Error('Stopped'));
    await expect(reading).rejects.toThrow('Stopped');
    await expect(importFiles([file('a.parquet', 'PAR1 no')], join(folder, 'a.duckdb'))).rejects.toThrow(/damaged/);
    expect(readdirSync(folder)).toEqual([]);
  }));

test('Parquet keeps its types, and its floats become decimals where no value changes', async () => {
  const { tables } = await read(
    await parquetOf(`FROM (VALUES (DATE '2024-01-05', '007', 0.1::DOUBLE, 1 / 3, 1.1::FLOAT),
      (NULL, 'x', 'NaN'::DOUBLE, 1e300, 2)) t(day, code, amount, ratio, small)`),
  );
  expect(tables[0]).toMatchObject({
    types: 'date text number number number',
    lines: ['day|code|amount|ratio|small', '2024-01-05|007|0.10|0.3333333333333333|1.10', '|x||1e+300|2.00'],
  });
});

test('refuses a small Parquet file of too many rows', async () => {
  await expect(read(await parquetOf(`SELECT 1 AS v FROM range(${fileLimits.rows + 1})`))).rejects.toThrow(
    'more than 5000000 rows',
  );
});

test('knows a table file by its name', () => {
  expect(['a.CSV', 'a.xlsx', 'a.xls', 'a.parquet', 'a.png', 'csv'].filter(isTableFile)).toHaveLength(4);
});
