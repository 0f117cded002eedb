import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../pooled-driver.js';
import { preferTls } from '../prefer-tls.js';
import { parseServerUrl } from '../server-url.js';
import { clickhouseDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { clickhouseErrorToProblem } from './problems.js';
import { ClickhouseSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const url = parseServerUrl(settings.url);
  return createPooledDriver(
    {
      dialect: clickhouseDialect,
      connect: preferTls(url, (chosen) => new ClickhouseSession(chosen, settings.timezone).connect()),
      introspect: (read) => introspect(url, read),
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
