import type { Driver, DriverSettings } from '../driver.js';
import type { ReadRows } from '../engine.js';
import { createPooledDriver } from '../pooled-driver.js';
import { preferTls } from '../prefer-tls.js';
import { parseServerUrl, type ServerUrl } from '../server-url.js';
import { canWrite } from './can-write.js';
import { postgresDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { postgresErrorToProblem } from './problems.js';
import { PostgresSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const url = parseServerUrl(settings.url);
  return createPooledDriver(
    {
      dialect: postgresDialect,
      connect: preferTls(url, (chosen: ServerUrl) => new PostgresSession(chosen, settings.timezone).connect()),
      introspect: (read: ReadRows) => introspect(url.schemas, read),
      estimate: estimateRowsRead,
      canWrite,
      toProblem: (error: Error, statement: string) => postgresErrorToProblem(error, statement, url.database),
    },
    settings,
  );
}
