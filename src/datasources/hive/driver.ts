import { preferTls } from '../connection/prefer-tls.js';
import { parseServerUrl } from '../connection/server-url.js';
import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../sessions/pooled-driver.js';
import { hiveDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { hiveErrorToProblem } from './problems.js';
import { HiveSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const url = parseServerUrl(settings.url);
  return createPooledDriver(
    {
      dialect: hiveDialect,
      startupMs: 10_000,
      connect: preferTls(url, (chosen) => HiveSession.connect(chosen, settings.timezone)),
      introspect: (read) => introspect(url, read),
      estimate: estimateRowsRead,
      toProblem: (error, statement) => hiveErrorToProblem(error, statement, url.database),
    },
    settings,
  );
}
