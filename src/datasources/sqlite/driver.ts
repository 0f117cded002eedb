import { filePathFromUrl } from '../connection/database-file.js';
import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../sessions/pooled-driver.js';
import { sqliteDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { sqliteErrorToProblem } from './problems.js';
import { SqliteSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const path = filePathFromUrl(settings.url);
  return createPooledDriver(
    {
      dialect: sqliteDialect,
      isEmbedded: true,
      connect: () => new SqliteSession(path, settings.timezone).connect(),
      introspect,
      estimate: estimateRowsRead,
      toProblem: (error: Error, statement: string) => sqliteErrorToProblem(error, statement, path),
    },
    settings,
  );
}
