import { LRUCache } from 'lru-cache';
import type { Dialect } from '../datasources/dialect.js';
import type { Schema, Table } from '../datasources/schema.js';
import { digest } from '../digest.js';
import { guard } from '../guard/guard.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import type { Policy } from '../guard/policy.js';
import { memoize } from '../memoize.js';
import { Problem } from '../problem.js';
import type { SemanticModel } from '../semantic/model.js';
import { visibleModel } from '../semantic/visible-model.js';
import type { Access, Authorship } from './access.js';
import { defaultGrants, type Grant } from './grant.js';
import { type Binding, bindingsFor } from './match-grant.js';
import type { Identity } from './person.js';
import { type Rulebook, rulebookFor } from './rulebook.js';
import { subqueryTest } from './subquery-test.js';
import { type HeldGrant, holdGrant, keyOf, tablePolicy } from './table-policy.js';
import { withVisibleNotes } from './visible-notes.js';
import { visibleSchema } from './visible-schema.js';

interface AccessRequest {
  readonly identity: Identity;
  /** Whose grants are held as well, to learn whether they would add anything. */
  readonly alongWith?: Identity;
  /** Left out: everyone, all tables, personal columns masked and secrets hidden. */
  readonly grants?: readonly Grant[];
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly dialect: Dialect;
  readonly minGroupSize?: number;
}

interface Match {
  readonly index: number;
  readonly binding: Binding;
}

/** A view of a very large schema takes tens of megabytes once all of it has been asked for. */
const MAX_COLUMNS_KEPT = 2_000_000;

const views = memoize((_: Rulebook) =>
  memoize((_: readonly Grant[]) => new LRUCache<string, Access>({ maxSize: MAX_COLUMNS_KEPT })),
);
const sizeOf = memoize(({ tables }: Schema) => tables.reduce((sum, table) => sum + table.columns.length, 1000));

/** People who hold the same grants with the same attributes share one `Access`, whose parts are made on first use. */
export function accessFor(request: AccessRequest): Access {
  const { identity, alongWith, grants = defaultGrants, schema, model, dialect, minGroupSize } = request;
  const rulebook = rulebookFor(schema, model, dialect);
  const matches = (identity.outsider ? [] : grants).flatMap((grant, index) => {
    const attributes = [...rulebook.grant(grant).rules.values()].flatMap((rule) => rule.attributes);
    const bindings = [identity, ...(alongWith ? [alongWith] : [])].flatMap((each) =>
      bindingsFor(grant, attributes, each),
    );
    const distinct = new Map(bindings.map((binding) => [JSON.stringify(binding), binding]));
    return [...distinct.values()].map((binding): Match => ({ index, binding }));
  });
  const key = JSON.stringify([identity.outsider, minGroupSize, matches]);
  const known = views(rulebook)(grants);
  const access = known.get(key) ?? buildAccess(matches, grants, rulebook, identity.outsider, minGroupSize);
  known.set(key, access, { size: Math.min(sizeOf(schema), MAX_COLUMNS_KEPT) });
  return access;
}

function buildAccess(
  matches: readonly Match[],
  grants: readonly Grant[],
  rulebook: Rulebook,
  outsider: boolean,
  minGroupSize: number | undefined,
): Access {
  const held = matches.map(({ index, binding }) =>
    holdGrant(rulebook.grant(grants[index] as Grant), binding, rulebook),
  );
  const free = held.filter(({ grant }) => grant.modelSql);
  const defined = policyOf(held, held, rulebook, minGroupSize);
  const policies = {
    defined,
    free: free.length === held.length ? defined : policyOf(free, held, rulebook, minGroupSize),
  };

  // One answer has the same statement guarded for its rows, its audience and its forwarding.
  const recent = new LRUCache<string, GuardedSql>({ maxSize: 20_000 });
  const clear = (sql: string, authorship: Authorship): GuardedSql => {
    if (outsider) throw new Problem('outsider', 'Data is served only to members of this organisation.');
    if (held.length === 0) throw new Problem('no_grant', 'You have not been given access to this data.');
    if (authorship === 'free' && free.length === 0) {
      throw new Problem('metrics_only', 'Your access covers only defined metrics and verified examples.');
    }
    const guarded = recent.get(authorship + sql) ?? guard(sql, policies[authorship], authorship);
    recent.set(authorship + sql, guarded, { size: sql.length + guarded.text.length });
    return guarded;
  };
  const schemaOf = memoize(visibleSchema);
  const modelOf = memoize((policy: Policy) =>
    withVisibleNotes(
      visibleModel(rulebook.model, schemaOf(policy), subqueryTest(policy)),
      rulebook.model,
      policy,
      (sql) => clear(sql, 'defined'),
    ),
  );
  const fingerprintOf = memoize((_: Policy) =>
    digest(rulebook.model.version, minGroupSize, Object.values(policies).map(signature)),
  );
  return {
    dialect: rulebook.dialect,
    modelSql: free.length > 0,
    grants: [...new Set(matches.map(({ index }) => index))],
    guard: clear,
    get schema(): Schema {
      return schemaOf(defined);
    },
    get model(): SemanticModel {
      return modelOf(defined);
    },
    get fingerprint(): string {
      return fingerprintOf(defined);
    },
  };
}

function policyOf(
  usable: readonly HeldGrant[],
  held: readonly HeldGrant[],
  rulebook: Rulebook,
  minGroupSize?: number,
): Policy {
  return {
    dialect: rulebook.dialect,
    schema: rulebook.schema,
    joins: rulebook.model.joins,
    minGroupSize,
    forTable: memoize((table: Table) => tablePolicy(table, usable, rulebook)),
    refusal: (table, written) =>
      held.some(({ grant }) => grant.tables.has(table))
        ? new Problem('metrics_only', `You can read "${written}" only through defined metrics and verified examples.`)
        : new Problem('forbidden', `You have no access to the table "${written}".`),
  };
}

const signature = memoize(({ schema, forTable }: Policy): string =>
  digest(
    schema.tables.flatMap((table) => {
      const { rows, columns } = forTable(table) ?? {};
      const concealed = columns?.filter(({ clear }) => clear !== true);
      const cells = concealed?.map(({ column, present, clear }) => [column.name, keyOf(present), keyOf(clear)]);
      return rows ? [[table.name, keyOf(rows), cells]] : [];
    }),
  ),
);
