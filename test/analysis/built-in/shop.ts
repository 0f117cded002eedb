import { loadShop } from '../../../examples/shop/load.js';
import type { AnalysisSource } from '../../../src/analysis/built-in/analysis-source.js';
import { shareScans } from '../../../src/analysis/built-in/share-scans.js';
import { packagePath } from '../../../src/base/package-path.js';
import { compileMetricQuery, finishMetricResult } from '../../../src/semantic/compiler/compile.js';
import { metricQuerySchema } from '../../../src/semantic/queries/metric-query.js';
import { loadTestAgentData, type TestAgentData, testCalendar } from '../../support/agent-data.js';
import { testEngines } from '../../support/databases.js';

/** Fetches as the product does: compiled, and through the guard. */
export function sourceFor(
  reader: TestAgentData['reader'],
  today: string,
  maxRows = 50_000,
  completeUntil = today,
): AnalysisSource {
  const calendar = { ...testCalendar(today), completeUntil };
  const compile = (query) =>
    compileMetricQuery(metricQuerySchema.parse(query), { ...reader, calendar, dataTimezone: 'UTC' });
  const fetchRows = shareScans(maxRows, (sql, _members, limit) => reader.read(sql, { maxRows: limit }));
  return {
    model: reader.model,
    calendar,
    sharesScan: (query) => compile(query).asScanRequest() !== undefined,
    async fetch(query) {
      const compiled = compile(query);
      const runAlone = () => reader.read(compiled.fetchSql, { maxRows });
      return finishMetricResult(compiled, await fetchRows({ scan: compiled.asScanRequest(), runAlone }));
    },
  };
}

export async function openShop(today: string) {
  const database = await testEngines[0].create();
  await loadShop(database.url, today);
  const { reader, values } = await loadTestAgentData(database, packagePath('examples/shop/shop.yaml'));
  return { database, reader, values, ...sourceFor(reader, today) };
}
