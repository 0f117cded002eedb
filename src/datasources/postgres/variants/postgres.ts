import type { EngineVariant } from '../../sessions/variant-engine.js';
import { canWrite } from '../can-write.js';
import { postgresDialect } from '../dialect.js';
import { estimateRowsRead } from '../estimate.js';
import { introspect } from '../introspect.js';

export interface PostgresVariant extends EngineVariant {
  /** What each transaction sets, beside its timeout, time zone and search path. */
  readonly settings: Readonly<Record<string, string>>;
}

export const postgresVariant: PostgresVariant = {
  dialect: postgresDialect,
  settings: {
    standard_conforming_strings: 'on',
    client_encoding: 'UTF8',
    DateStyle: 'ISO, YMD',
    IntervalStyle: 'postgres',
    extra_float_digits: '1',
    bytea_output: 'hex',
  },
  introspect: ({ schemas }, read) => introspect(schemas, read),
  estimate: estimateRowsRead,
  canWrite,
};
