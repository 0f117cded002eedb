import type { Driver, DriverSettings } from '../driver.js';
import type { ReadRows } from '../engine.js';
import { pooledDriver } from '../pooled-driver.js';
import { preferTls } from '../prefer-tls.js';
import { parseServerUrl, type ServerUrl } from '../server-url.js';
import { canWrite } from './can-write.js';
import { postgresDialect } from './dialect.js';
import { estimate } from './estimate.js';
import { introspect } from './introspect.js';
import { problemOf } from './problems.js';
import { PostgresSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const url = parseServerUrl(settings.url);
  return pooledDriver(
    {
      dialect: postgresDialect,
      connect: preferTls(url, (chosen: ServerUrl) => new PostgresSession(chosen, settings.timezone).connect()),
      introspect: (read: ReadRows) => introspect(url.schemas, read),
      estimate,
      canWrite,
      problemOf: (error: Error, statement: string) => problemOf(error, statement, url.database),
    },
    settings,
  );
}
