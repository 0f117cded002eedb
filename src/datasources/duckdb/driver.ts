import { filePathFromUrl } from '../connection/database-file.js';
import type { Driver, DriverSettings } from '../driver.js';
import { createPooledDriver } from '../sessions/pooled-driver.js';
import { DuckdbFile } from './database.js';
import { duckdbDialect } from './dialect.js';
import { estimateRowsRead } from './estimate.js';
import { introspect } from './introspect.js';
import { duckdbErrorToProblem } from './problems.js';

export function openDriver(settings: DriverSettings): Driver {
  const path = filePathFromUrl(settings.url);
  const file = new DuckdbFile(path, settings.timezone);
  return createPooledDriver(
    {
      dialect: duckdbDialect,
      isEmbedded: true,
      connect: () => file.connect(),
      introspect,
      estimate: estimateRowsRead,
      toProblem: (error: Error, statement: string) => duckdbErrorToProblem(error, statement, path),
      close: () => file.close(),
    },
    settings,
  );
}
