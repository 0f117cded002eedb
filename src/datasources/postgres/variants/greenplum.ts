import { postgresDialect } from '../dialect.js';
import { introspect } from '../introspect.js';
import { type PostgresVariant, postgresVariant } from './postgres.js';
import { estimateFromTextPlan } from './text-plan-estimate.js';

export const greenplumVariant: PostgresVariant = {
  ...postgresVariant,
  dialect: { ...postgresDialect, name: 'Greenplum (PostgreSQL syntax)' },
  introspect: ({ schemas }, read) =>
    introspect(schemas, read, {
      systemSchemas: ['gp_toolkit$'],
      olderPartitions: 'SELECT parchildrelid FROM pg_partition_rule',
    }),
  estimate: estimateFromTextPlan,
};
