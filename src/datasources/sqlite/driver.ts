import { pathOf } from '../database-file.js';
import type { Driver, DriverSettings } from '../driver.js';
import { pooledDriver } from '../pooled-driver.js';
import { sqliteDialect } from './dialect.js';
import { estimate } from './estimate.js';
import { introspect } from './introspect.js';
import { problemOf } from './problems.js';
import { SqliteSession } from './session.js';

export function openDriver(settings: DriverSettings): Driver {
  const path = pathOf(settings.url);
  return pooledDriver(
    {
      dialect: sqliteDialect,
      connect: () => new SqliteSession(path, settings.timezone).connect(),
      introspect,
      estimate,
      problemOf: (error: Error, statement: string) => problemOf(error, statement, path),
    },
    settings,
  );
}
