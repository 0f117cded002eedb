import { loadShop } from '../../../examples/shop/load.js';
import type { Source } from '../../../src/analysis/built-in/source.js';
import { packagePath } from '../../../src/package-path.js';
import { compile, finishResult } from '../../../src/semantic/compile.js';
import { metricQuerySchema } from '../../../src/semantic/metric-query.js';
import { engines } from '../../support/databases.js';
import { calendarOn, type Setting, settingFor } from '../../support/setting.js';

/** Fetches as the product does: compiled, and through the guard. */
export function sourceFor(reader: Setting['reader'], today: string, maxRows = 50_000): Source {
  const calendar = calendarOn(today);
  return {
    model: reader.model,
    calendar,
    async fetch(query) {
      const compiled = compile(metricQuerySchema.parse(query), { ...reader, calendar, dataTimezone: 'UTC' });
      return finishResult(compiled, await reader.read(compiled.fetchSql, { maxRows }));
    },
  };
}

export async function openShop(today: string) {
  const database = await engines[0].create();
  await loadShop(database.url, today);
  const { reader, values } = await settingFor(database, packagePath('examples/shop/shop.yaml'));
  return { database, reader, values, ...sourceFor(reader, today) };
}
