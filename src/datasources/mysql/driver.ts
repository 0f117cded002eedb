import type { Driver, DriverSettings } from '../driver.js';
import type { ReadRows } from '../engine.js';
import { createPooledDriver } from '../pooled-driver.js';
import { preferTls } from '../prefer-tls.js';
import { parseServerUrl, type ServerUrl } from '../server-url.js';
import { canWrite } from './can-write.js';
import { mysqlDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { mysqlErrorToProblem } from './problems.js';
import { MysqlSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const parsed = parseServerUrl(settings.url);
  const url = { ...parsed, database: parsed.database || (parsed.schemas[0] ?? '') };
  return createPooledDriver(
    {
      dialect: mysqlDialect,
      connect: preferTls(url, (chosen: ServerUrl) => new MysqlSession(chosen, settings.timezone).connect()),
      introspect: (read: ReadRows) => introspect(url.schemas, settings.timezone, read),
      estimate: estimateRowsRead,
      canWrite,
      toProblem: (error: Error, statement: string) => mysqlErrorToProblem(error, statement, url.database),
    },
    settings,
  );
}
