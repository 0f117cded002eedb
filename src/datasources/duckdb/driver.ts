import { pathOf } from '../database-file.js';
import type { Driver, DriverSettings } from '../driver.js';
import { pooledDriver } from '../pooled-driver.js';
import { DuckdbFile } from './database.js';
import { duckdbDialect } from './dialect.js';
import { estimate } from './estimate.js';
import { introspect } from './introspect.js';
import { problemOf } from './problems.js';

export function openDriver(settings: DriverSettings): Driver {
  const path = pathOf(settings.url);
  const file = new DuckdbFile(path, settings.timezone);
  return pooledDriver(
    {
      dialect: duckdbDialect,
      connect: () => file.connect(),
      introspect,
      estimate,
      problemOf: (error: Error, statement: string) => problemOf(error, statement, path),
      close: () => file.close(),
    },
    settings,
  );
}
