import { preferTls } from '../connection/prefer-tls.js';
import { parseServerUrl } from '../connection/server-url.js';
import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../sessions/pooled-driver.js';
import { createVariantEngine } from '../sessions/variant-engine.js';
import { mysqlErrorToProblem } from './problems.js';
import { MysqlSession } from './session.js';
import { mysqlVariant } from './variants/mysql.js';

const historySql = `SELECT DIGEST_TEXT FROM performance_schema.events_statements_summary_by_digest
  WHERE SCHEMA_NAME = DATABASE() AND DIGEST_TEXT REGEXP ' JOIN |SUM' AND DIGEST_TEXT NOT LIKE '%information_schema%'
  ORDER BY COUNT_STAR DESC, DIGEST_TEXT LIMIT 500`;

export function openDriver(settings: DriverSettings): Driver {
  const { timezone } = settings;
  const parsed = parseServerUrl(settings.url);
  const url = { ...parsed, database: parsed.database || (parsed.schemas[0] ?? '') };
  const engine = createVariantEngine(
    mysqlVariant,
    { schemas: url.schemas, timezone },
    preferTls(url, (chosen) => new MysqlSession(chosen, timezone).connect()),
    (error, statement) => mysqlErrorToProblem(error, statement, url.database),
  );
  return createPooledDriver(Object.assign(engine, { historySql }), settings);
}
