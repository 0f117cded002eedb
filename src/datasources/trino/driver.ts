import { preferTls } from '../connection/prefer-tls.js';
import { parseServerUrl } from '../connection/server-url.js';
import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../sessions/pooled-driver.js';
import { trinoDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { trinoErrorToProblem } from './problems.js';
import { TrinoSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const url = parseServerUrl(settings.url);
  return createPooledDriver(
    {
      dialect: trinoDialect,
      startupMs: 10_000,
      connect: preferTls(url, (chosen) => new TrinoSession(chosen, settings.timezone).connect()),
      introspect: (read) => introspect(url, read),
      estimate: estimateRowsRead,
      toProblem: (error, statement) => trinoErrorToProblem(error, statement, url.database),
    },
    settings,
  );
}
