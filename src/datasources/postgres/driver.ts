import { preferTls } from '../connection/prefer-tls.js';
import { parseServerUrl } from '../connection/server-url.js';
import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../sessions/pooled-driver.js';
import { createVariantEngine } from '../sessions/variant-engine.js';
import { postgresErrorToProblem } from './problems.js';
import { PostgresSession } from './session.js';
import { postgresVariant } from './variants/postgres.js';

const historySql = `SELECT query FROM pg_stat_statements
  WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND query ~* '\\mjoin\\M|\\msum *[(]' AND query !~ 'pg_catalog|information_schema'
  ORDER BY calls DESC, query LIMIT 500`;

export function openDriver(settings: DriverSettings): Driver {
  const { timezone } = settings;
  const url = parseServerUrl(settings.url);
  const engine = createVariantEngine(
    postgresVariant,
    { schemas: url.schemas, timezone },
    preferTls(url, (chosen) => new PostgresSession(chosen, timezone).connect()),
    (error, statement) => postgresErrorToProblem(error, statement, url.database),
  );
  return createPooledDriver(Object.assign(engine, { historySql }), settings);
}
