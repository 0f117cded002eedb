import { greenplumVariant } from './greenplum.js';
import { hologresVariant } from './hologres.js';
import { type PostgresVariant, postgresVariant } from './postgres.js';
import { redshiftVariant } from './redshift.js';

/** Hologres gives PostgreSQL's version, and its own through a function. */
export const identitySql = "SELECT version(), (SELECT count(*) FROM pg_catalog.pg_proc WHERE proname = 'hg_version')";

export function recognizePostgresVariant(version: string, hasHologresFunction: boolean): PostgresVariant {
  if (version.includes('Redshift')) return redshiftVariant;
  if (hasHologresFunction) return hologresVariant;
  return version.includes('Greenplum') ? greenplumVariant : postgresVariant;
}
