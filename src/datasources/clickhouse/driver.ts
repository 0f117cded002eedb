import { preferTls } from '../connection/prefer-tls.js';
import { parseServerUrl } from '../connection/server-url.js';
import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../sessions/pooled-driver.js';
import { clickhouseDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { clickhouseErrorToProblem } from './problems.js';
import { ClickhouseSession } from './session.js';

const historySql = `SELECT any(query) FROM system.query_log
  WHERE event_date >= today() - 30 AND type = 'QueryFinish' AND query_kind = 'Select'
    AND has(databases, currentDatabase()) AND match(query, '(?i)join|sum')
  GROUP BY normalized_query_hash ORDER BY count() DESC, normalized_query_hash LIMIT 500`;

export function openDriver(settings: DriverSettings): Driver {
  const url = parseServerUrl(settings.url);
  return createPooledDriver(
    {
      dialect: clickhouseDialect,
      connect: preferTls(url, (chosen) => new ClickhouseSession(chosen, settings.timezone).connect()),
      introspect: (read) => introspect(url, read),
      historySql,
      estimate: estimateRowsRead,
      canWrite: async (read) =>
        (await read('SHOW GRANTS')).some(([grant]) =>
          /^GRANT .*\b(ALL|INSERT|ALTER|DROP|TRUNCATE)\b.* ON /.test(grant ?? ''),
        ),
      toProblem: (error, statement) => clickhouseErrorToProblem(error, statement, url.database),
    },
    settings,
  );
}
