import { unrestrictedAccess } from '../../access/people/roster.js';
import { type Agent, createAgent } from '../../agent/agent.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { createDataEnds } from '../../catalog/data-ends/data-ends.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { FileImportSummary } from '../../datasources/file/import-summary.js';
import { applicableReadings } from '../../datasources/file/readings.js';
import { noopStore } from '../../store/key-value.js';

/** Lets a thread have a `file:` datasource read as its asker chose. Other threads are not affected. */
export function withFileReadings(
  agent: Agent,
  imported: FileImportSummary | undefined,
  { now, log }: { now: () => number; log: Log },
): Agent {
  if (!imported?.tables.some(({ questions }) => questions)) return agent;
  const { schema, model } = agent;
  const choose: NonNullable<Agent['fileReadings']>['choose'] = async (chosen) => {
    const readings = applicableReadings(imported.tables, chosen);
    const datasource: Datasource = {
      ...agent.datasource,
      run: (sql, options) =>
        agent.datasource.run(sql, { ...options, readings, version: digest(options?.version, readings) }),
      runUncached: (sql, options) => agent.datasource.runUncached(sql, { ...options, readings }),
    };
    const access = unrestrictedAccess(schema, model, datasource.dialect);
    const tables = imported.tables.map((table) => ({
      ...table,
      questions: table.questions?.filter(({ id }) => !readings[id]),
    }));
    return createAgent({
      ...agent,
      datasource,
      dataEnds: createDataEnds({ access, datasource, store: noopStore, now, log }),
      fileReadings: { tables, choose },
    });
  };
  return { ...agent, fileReadings: { tables: imported.tables, choose } };
}
