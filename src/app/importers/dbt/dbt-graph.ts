import { groupBy } from '../../../base/group-by.js';
import { writeIdentifier } from '../../../semantic/compiler/sql/syntax/identifiers.js';
import { findJoinPath, toOneSteps } from '../../../semantic/join-path.js';
import type { SemanticModel } from '../../../semantic/model.js';
import type { Join } from '../../../sql/schema.js';
import {
  cannotImport,
  convertOrOmit,
  type ImportOmission,
  type ImportTarget,
  joinOnlyModel,
  resolveImportedTable,
} from '../conversion.js';
import { asColumnName, asTimeColumnName, normalizeImportedSql, toQualifiedOperand } from '../imported-sql.js';
import type { DbtModel } from './dbt-manifest.js';

export type DbtModelWithTable = DbtModel & { readonly table: string };

/** The semantic models whose tables were found, and how their entities join them. */
export interface DbtGraph {
  readonly models: readonly DbtModelWithTable[];
  readonly joinModel: SemanticModel;
  readonly target: ImportTarget;
}

type DbtMember = { readonly name: string; readonly expr?: string };

export function buildDbtGraph(all: readonly DbtModel[], target: ImportTarget, omissions: ImportOmission[]): DbtGraph {
  const models: DbtModelWithTable[] = [];
  for (const model of all) {
    convertOrOmit(omissions, `semantic model ${model.name}`, () => {
      const table = resolveImportedTable(
        { schema: model.node_relation.schema_name, table: model.node_relation.alias },
        target,
      );
      const first = models.find((other) => other.table === table);
      if (first) cannotImport(`It reads the same table as ${first.name}.`);
      if (model.entities.some(({ type }) => type === 'natural'))
        cannotImport('Its rows are valid for a span of time, which a join cannot say.');
      models.push({ ...model, table });
    });
  }
  const keyOwnersByEntity = groupBy(
    models.flatMap((model) => model.entities.filter(isKey).map((entity) => ({ model, entity }))),
    ({ entity }) => entity.name,
  );
  const joins = models.flatMap((model) =>
    model.entities.flatMap((entity) => {
      // Models that share a key all join the first of them.
      const [keyOwner] =
        keyOwnersByEntity.get(entity.name)?.toSorted((a, b) => a.entity.type.localeCompare(b.entity.type)) ?? [];
      if (!keyOwner || keyOwner.model === model) return [];
      const join = convertOrOmit(omissions, `join ${model.name} → ${keyOwner.model.name}`, (): Join => {
        const [column, key] = [entity, keyOwner.entity].map((each) => asColumnName(dbtMemberSql(each, target), target));
        if (!column || !key) cannotImport(`The entity ${entity.name} is an expression, and a join takes only columns.`);
        return {
          from: model.table,
          columns: [column],
          to: keyOwner.model.table,
          references: [key],
          oneToOne: isKey(entity),
        };
      });
      return join ?? [];
    }),
  );
  return { models, joinModel: joinOnlyModel(joins), target };
}

export function dbtMemberSql({ name, expr }: DbtMember, target: ImportTarget): string {
  return normalizeImportedSql(expr ?? name, target);
}

/** A `where` template as SQL on the model's table. `metricTime` is the dimension that `metric_time` stands for. */
export function dbtFilterToSql(
  template: string,
  model: DbtModelWithTable,
  metricTime: string | undefined,
  graph: DbtGraph,
): string {
  const filled = template.replace(/\{\{(.*?)\}\}/gs, (_whole, call: string) => {
    const parts =
      /^\s*(Dimension|TimeDimension|Entity)\(\s*(?:name\s*=\s*)?['"](\w+)['"]\s*(?:,\s*(?:time_granularity_name\s*=\s*)?['"](\w+)['"]\s*)?(?:,\s*entity_path\s*=\s*\[([\w'",\s]*)\]\s*)?\)(?:\.grain\(['"](\w+)['"]\))?\s*$/.exec(
        call,
      );
    if (!parts) return cannotImport(`Its filter holds {{${call}}}, which is not a column of a row.`);
    const [, kind, written = '', grain, entityPath, laterGrain] = parts;
    const path = [...(entityPath?.match(/\w+/g) ?? []), ...written.toLowerCase().split('__')];
    const ownGrain =
      path.length > 1 &&
      /^(day|week|month|quarter|year)$/.test(path.at(-1) ?? '') &&
      (kind === 'TimeDimension' || path.length > 2)
        ? path.pop()
        : undefined;
    const name = path.pop() ?? '';
    const reference = { name: name === 'metric_time' ? (metricTime ?? name) : name, isEntity: kind === 'Entity', path };
    return referencedMemberSql(reference, (grain ?? laterGrain ?? ownGrain)?.toLowerCase(), model, graph);
  });
  if (/\{[{%#]/.test(filled)) cannotImport('Its filter holds Jinja.');
  return normalizeImportedSql(filled, graph.target);
}

interface DbtMemberReference {
  readonly name: string;
  readonly isEntity: boolean;
  /** The entities that lead to it. */
  readonly path: readonly string[];
}

function referencedMemberSql(
  { name, isEntity, path }: DbtMemberReference,
  grain: string | undefined,
  from: DbtModelWithTable,
  graph: DbtGraph,
): string {
  const { models, joinModel, target } = graph;
  const membersOf = (model: DbtModelWithTable): readonly DbtMember[] => (isEntity ? model.entities : model.dimensions);
  const visited = [from];
  for (const [at, entity] of path.entries()) {
    const here = visited.at(-1) as DbtModelWithTable;
    const next = path[at + 1];
    const fits = (model: DbtModelWithTable): boolean =>
      (model.primary_entity === entity || model.entities.some((each) => each.name === entity && isKey(each))) &&
      (next ? model.entities : membersOf(model)).some((each) => each.name === (next ?? name));
    if (!fits(here))
      visited.push(
        models.find(fits) ??
          cannotImport(`Its filter names ${[...path, name].join('__')}, which was not carried over.`),
      );
  }
  const owner = visited.at(-1) as DbtModelWithTable;
  const steps = toOneSteps(findJoinPath(joinModel, from.table, owner.table));
  if (
    steps?.map(({ to }) => to).join() !==
    visited
      .slice(1)
      .map(({ table }) => table)
      .join()
  )
    cannotImport(`Its filter reaches ${owner.name} by a path that the joins here would not take.`);

  const member =
    membersOf(owner).find((each) => each.name === name) ??
    cannotImport(`Its filter names ${name}, which ${owner.name} lacks.`);
  const dimension = owner.dimensions.find((each) => each === member);
  const written = dbtMemberSql(member, target);
  const column = dimension?.type === 'time' && asTimeColumnName(written, target);
  const own = column ? writeIdentifier(column, target.dialect) : written;
  const sql = toQualifiedOperand(own, owner === from ? undefined : owner.table, target);
  if (dimension?.type !== 'time') return sql;
  const unit = grain ?? dimension.type_params?.time_granularity ?? 'day';
  const known = (['day', 'week', 'month', 'quarter', 'year'] as const).find((each) => each === unit);
  return known ? target.dialect.time.startOf(sql, known, 1) : cannotImport(`Its filter cuts a time to the ${unit}.`);
}

function isKey({ type }: { type: string }): boolean {
  return type === 'primary' || type === 'unique';
}
