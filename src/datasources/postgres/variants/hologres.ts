import { postgresDialect } from '../dialect.js';
import { postgresGrammar } from '../grammar.js';
import { introspect } from '../introspect.js';
import { type PostgresVariant, postgresVariant } from './postgres.js';
import { estimateFromTextPlan } from './text-plan-estimate.js';

export const hologresVariant: PostgresVariant = {
  ...postgresVariant,
  dialect: {
    ...postgresDialect,
    name: 'Hologres (PostgreSQL 11 syntax)',
    hasGroupingSets: false,
    grammar: { ...postgresGrammar, correlatesInFrom: false, lacks: ['WITH RECURSIVE'] },
  },
  introspect: ({ schemas }, read) =>
    introspect(schemas, read, { systemSchemas: ['hologres($|_)', 'hg_(internal|recyclebin)$'] }),
  estimate: estimateFromTextPlan,
};
