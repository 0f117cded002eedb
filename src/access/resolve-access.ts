import { LRUCache } from 'lru-cache';
import { digest } from '../base/digest.js';
import { memoize } from '../base/memoize.js';
import { Problem } from '../base/problem.js';
import { guard } from '../guard/guard.js';
import type { GuardedSql, SqlOrigin } from '../guard/guarded-sql.js';
import type { AccessPolicy } from '../guard/policy.js';
import type { SemanticModel } from '../semantic/model.js';
import { visibleModel } from '../semantic/visible-model.js';
import type { Dialect } from '../sql/dialect.js';
import type { Schema, Table } from '../sql/schema.js';
import type { Access } from './access.js';
import { type AgentAccessRules, getAgentAccessRules } from './agent-rules.js';
import { defaultGrants, type Grant } from './grants/grant.js';
import { type AttributeValues, matchGrant } from './grants/match-grant.js';
import type { Identity } from './people/person.js';
import { type BoundGrant, bindGrant, buildTablePolicy, rowSetKey } from './table-policy.js';
import { createSubqueryAccessCheck } from './visibility/subquery-access-check.js';
import { filterExamplesAndTerms } from './visibility/visible-examples-and-terms.js';
import { visibleSchema } from './visibility/visible-schema.js';

interface AccessRequest {
  readonly identity: Identity;
  /** A second person whose grants are added, to test whether they would give more access. */
  readonly mergedWith?: Identity;
  /** Default: everyone can read all tables, with personal columns masked and secret columns hidden. */
  readonly grants?: readonly Grant[];
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly dialect: Dialect;
  readonly minGroupSize?: number;
}

interface GrantMatch {
  readonly index: number;
  readonly binding: AttributeValues;
}

/** One `Access` to a very large schema uses tens of megabytes once all its lazy parts are built. */
const maxCachedColumns = 2_000_000;

const accessCaches = memoize((_: AgentAccessRules) =>
  memoize((_: readonly Grant[]) => new LRUCache<string, Access>({ maxSize: maxCachedColumns })),
);
const cacheSizeOf = memoize(({ tables }: Schema) => tables.reduce((sum, table) => sum + table.columns.length, 1000));

/** People with the same grants and attributes share one cached `Access`. Its parts are built on first use. */
export function resolveAccess(request: AccessRequest): Access {
  const { identity, mergedWith, grants = defaultGrants, schema, model, dialect, minGroupSize } = request;
  const agentRules = getAgentAccessRules(schema, model, dialect);
  const matches = (identity.outsider ? [] : grants).flatMap((grant, index) => {
    const attributes = [...agentRules.resolveGrant(grant).rules.values()].flatMap((rule) => rule.attributes);
    const bindings = [identity, ...(mergedWith ? [mergedWith] : [])].flatMap((each) =>
      matchGrant(grant, attributes, each),
    );
    const distinct = new Map(bindings.map((binding) => [JSON.stringify(binding), binding]));
    return [...distinct.values()].map((binding): GrantMatch => ({ index, binding }));
  });
  const key = JSON.stringify([identity.outsider, minGroupSize, matches]);
  const cache = accessCaches(agentRules)(grants);
  const access = cache.get(key) ?? buildAccess(matches, grants, agentRules, identity.outsider, minGroupSize);
  cache.set(key, access, { size: Math.min(cacheSizeOf(schema), maxCachedColumns) });
  return access;
}

function buildAccess(
  matches: readonly GrantMatch[],
  grants: readonly Grant[],
  agentRules: AgentAccessRules,
  outsider: boolean,
  minGroupSize: number | undefined,
): Access {
  const boundGrants = matches.map(({ index, binding }) =>
    bindGrant(agentRules.resolveGrant(grants[index] as Grant), binding, agentRules),
  );
  const free = boundGrants.filter(({ grant }) => grant.modelSql);
  const defined = buildPolicy(boundGrants, boundGrants, agentRules, minGroupSize);
  const policies = {
    defined,
    free: free.length === boundGrants.length ? defined : buildPolicy(free, boundGrants, agentRules, minGroupSize),
  };

  // Cached because one answer guards the same statement several times: to run it, to check the chat audience and to
  // forward it.
  const guardedSqlCache = new LRUCache<string, GuardedSql>({ maxSize: 200_000 });
  const guardCached = (sql: string, authorship: SqlOrigin): GuardedSql => {
    if (outsider) throw new Problem('not_a_member');
    if (boundGrants.length === 0) throw new Problem('no_access');
    if (authorship === 'free' && free.length === 0) {
      throw new Problem('only_metrics_allowed');
    }
    const guarded = guardedSqlCache.get(authorship + sql) ?? guard(sql, policies[authorship], authorship);
    guardedSqlCache.set(authorship + sql, guarded, { size: sql.length + guarded.text.length });
    return guarded;
  };
  const getVisibleSchema = memoize(visibleSchema);
  const getVisibleModel = memoize((policy: AccessPolicy) =>
    filterExamplesAndTerms(
      {
        ...visibleModel(agentRules.model, getVisibleSchema(policy), createSubqueryAccessCheck(policy)),
        minGroupSize,
        source: { schema: getVisibleSchema(policy), dialect: agentRules.dialect },
      },
      agentRules.model,
      policy,
      (sql) => guardCached(sql, 'defined'),
    ),
  );
  const getFingerprint = memoize((_: AccessPolicy) =>
    digest(agentRules.model.version, minGroupSize, Object.values(policies).map(policyDigest)),
  );
  return {
    dialect: agentRules.dialect,
    allowsFreeSql: free.length > 0,
    grants: [...new Set(matches.map(({ index }) => index))],
    grantsKey: digest(
      outsider,
      matches.map(({ index, binding }) => [grants[index], binding]),
    ),
    rowCondition(table) {
      const rows = defined.forTable(table)?.rows;
      return typeof rows === 'object' ? rows.sql() : undefined;
    },
    guard: guardCached,
    guardTrial(sql, firstRows, isCut) {
      guardCached(sql, 'defined');
      const forTable = memoize((table: Table) => {
        const policy = defined.forTable(table);
        return policy && isCut(table) ? { ...policy, firstRows } : policy;
      });
      return guard(sql, { ...defined, forTable }, 'defined');
    },
    get schema(): Schema {
      return getVisibleSchema(defined);
    },
    get model(): SemanticModel {
      return getVisibleModel(defined);
    },
    get fingerprint(): string {
      return getFingerprint(defined);
    },
  };
}

function buildPolicy(
  usable: readonly BoundGrant[],
  boundGrants: readonly BoundGrant[],
  agentRules: AgentAccessRules,
  minGroupSize?: number,
): AccessPolicy {
  return {
    dialect: agentRules.dialect,
    schema: agentRules.schema,
    joins: agentRules.model.joins,
    minGroupSize,
    forTable: memoize((table: Table) => buildTablePolicy(table, usable, agentRules)),
    accessDeniedProblem: (table, written) =>
      boundGrants.some(({ grant }) => grant.tables.has(table))
        ? new Problem('table_only_through_metrics', { table: written })
        : new Problem('table_forbidden', { table: written }),
  };
}

const policyDigest = memoize(({ schema, forTable }: AccessPolicy): string =>
  digest(
    schema.tables.flatMap((table) => {
      const { rows, columns } = forTable(table) ?? {};
      const concealed = columns?.filter(({ unmasked }) => unmasked !== true);
      const cells = concealed?.map(({ column, present, unmasked }) => [
        column.name,
        rowSetKey(present),
        rowSetKey(unmasked),
      ]);
      return rows ? [[table.name, rowSetKey(rows), cells]] : [];
    }),
  ),
);
