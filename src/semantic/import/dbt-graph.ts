import { groupBy } from '../../group-by.js';
import { decline } from '../lookup.js';
import type { Join, SemanticModel } from '../model.js';
import { routeBetween, toOneSteps } from '../route.js';
import { writeName } from '../sql/names.js';
import { carry, type Omission, type Target, tableFor, withJoins } from './conversion.js';
import type { DbtModel } from './dbt-manifest.js';
import { operand, plainColumn, portable, timeColumn } from './sql.js';

export type Placed = DbtModel & { readonly table: string };

/** The semantic models whose tables were found, and how their entities join them. */
export interface Graph {
  readonly models: readonly Placed[];
  readonly joined: SemanticModel;
  readonly target: Target;
}

type Member = { readonly name: string; readonly expr?: string };

export function graphOf(all: readonly DbtModel[], target: Target, omissions: Omission[]): Graph {
  const models: Placed[] = [];
  for (const model of all) {
    carry(omissions, `semantic model ${model.name}`, () => {
      const table = tableFor({ schema: model.node_relation.schema_name, table: model.node_relation.alias }, target);
      const first = models.find((other) => other.table === table);
      if (first) decline(`It reads the same table as ${first.name}.`);
      if (model.entities.some(({ type }) => type === 'natural'))
        decline('Its rows are valid for a span of time, which a join cannot say.');
      models.push({ ...model, table });
    });
  }
  const homes = groupBy(
    models.flatMap((model) => model.entities.filter(isKey).map((entity) => ({ model, entity }))),
    ({ entity }) => entity.name,
  );
  const joins = models.flatMap((model) =>
    model.entities.flatMap((entity) => {
      // Models that share a key all join the first of them.
      const [home] = homes.get(entity.name)?.toSorted((a, b) => a.entity.type.localeCompare(b.entity.type)) ?? [];
      if (!home || home.model === model) return [];
      const join = carry(omissions, `join ${model.name} → ${home.model.name}`, (): Join => {
        const [column, key] = [entity, home.entity].map((each) => plainColumn(sqlOf(each, target), target));
        if (!column || !key) decline(`The entity ${entity.name} is an expression, and a join takes only columns.`);
        return {
          from: model.table,
          columns: [column],
          to: home.model.table,
          references: [key],
          oneToOne: isKey(entity),
        };
      });
      return join ?? [];
    }),
  );
  return { models, joined: withJoins(joins), target };
}

export function sqlOf({ name, expr }: Member, target: Target): string {
  return portable(expr ?? name, target);
}

/** A `where` template as SQL on the model's table. `metricTime` is the dimension that `metric_time` stands for. */
export function conditionOf(template: string, model: Placed, metricTime: string | undefined, graph: Graph): string {
  const filled = template.replace(/\{\{(.*?)\}\}/gs, (_whole, call: string) => {
    const parts =
      /^\s*(Dimension|TimeDimension|Entity)\(\s*(?:name\s*=\s*)?['"](\w+)['"]\s*(?:,\s*(?:time_granularity_name\s*=\s*)?['"](\w+)['"]\s*)?(?:,\s*entity_path\s*=\s*\[([\w'",\s]*)\]\s*)?\)(?:\.grain\(['"](\w+)['"]\))?\s*$/.exec(
        call,
      );
    if (!parts) return decline(`Its filter holds {{${call}}}, which is not a column of a row.`);
    const [, kind, written = '', grain, entityPath, laterGrain] = parts;
    const path = [...(entityPath?.match(/\w+/g) ?? []), ...written.toLowerCase().split('__')];
    const ownGrain =
      path.length > 1 &&
      /^(day|week|month|quarter|year)$/.test(path.at(-1) ?? '') &&
      (kind === 'TimeDimension' || path.length > 2)
        ? path.pop()
        : undefined;
    const name = path.pop() ?? '';
    const sought = { name: name === 'metric_time' ? (metricTime ?? name) : name, isEntity: kind === 'Entity', path };
    return memberSql(sought, (grain ?? laterGrain ?? ownGrain)?.toLowerCase(), model, graph);
  });
  if (/\{[{%#]/.test(filled)) decline('Its filter holds Jinja.');
  return portable(filled, graph.target);
}

interface Sought {
  readonly name: string;
  readonly isEntity: boolean;
  /** The entities that lead to it. */
  readonly path: readonly string[];
}

function memberSql({ name, isEntity, path }: Sought, grain: string | undefined, from: Placed, graph: Graph): string {
  const { models, joined, target } = graph;
  const membersOf = (model: Placed): readonly Member[] => (isEntity ? model.entities : model.dimensions);
  const visited = [from];
  for (const [at, entity] of path.entries()) {
    const here = visited.at(-1) as Placed;
    const next = path[at + 1];
    const fits = (model: Placed): boolean =>
      (model.primary_entity === entity || model.entities.some((each) => each.name === entity && isKey(each))) &&
      (next ? model.entities : membersOf(model)).some((each) => each.name === (next ?? name));
    if (!fits(here))
      visited.push(
        models.find(fits) ?? decline(`Its filter names ${[...path, name].join('__')}, which was not carried over.`),
      );
  }
  const owner = visited.at(-1) as Placed;
  const steps = toOneSteps(routeBetween(joined, from.table, owner.table));
  if (
    steps?.map(({ to }) => to).join() !==
    visited
      .slice(1)
      .map(({ table }) => table)
      .join()
  )
    decline(`Its filter reaches ${owner.name} by a path that the joins here would not take.`);

  const member =
    membersOf(owner).find((each) => each.name === name) ??
    decline(`Its filter names ${name}, which ${owner.name} lacks.`);
  const dimension = owner.dimensions.find((each) => each === member);
  const written = sqlOf(member, target);
  const column = dimension?.type === 'time' && timeColumn(written, target);
  const own = column ? writeName(column, target.dialect) : written;
  const sql = operand(own, owner === from ? undefined : owner.table, target);
  if (dimension?.type !== 'time') return sql;
  const unit = grain ?? dimension.type_params?.time_granularity ?? 'day';
  const known = (['day', 'week', 'month', 'quarter', 'year'] as const).find((each) => each === unit);
  return known ? target.dialect.time.startOf(sql, known, 1) : decline(`Its filter cuts a time to the ${unit}.`);
}

function isKey({ type }: { type: string }): boolean {
  return type === 'primary' || type === 'unique';
}
