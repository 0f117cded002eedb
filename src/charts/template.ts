import type { TopLevelSpec } from 'vega-lite';
import { labelExprOf, labelsIn } from './layers.js';

/** A spec apart from the figures and words in it, which most charts of one kind share. */
export interface Template {
  /** Vega-Lite, as JSON. It names a dataset or a parameter wherever the spec had a value. */
  readonly text: string;
  readonly datasets: ReadonlyMap<string, object[]>;
  readonly parameters: ReadonlyMap<string, unknown>;
}

interface Node {
  readonly values?: object[];
  readonly domain?: unknown;
  readonly text?: unknown;
  readonly labelExpr?: string;
}

/** For the specs that code builds, which are stacks of panels. Compiling is over half of the time that Vega takes. */
export function templateOf(spec: TopLevelSpec): Template {
  const datasets = new Map<string, object[]>();
  const parameters = new Map<string, unknown>();
  const names = new Map<string, string>();
  // Layers share a scale only if they give its domain the same name.
  const named = (role: string, value: unknown): string => {
    const key = role + JSON.stringify(value);
    const name = names.get(key) ?? `given_${names.size}`;
    names.set(key, name);
    parameters.set(name, value);
    return name;
  };
  const lift = (key: string, node: Node): unknown => {
    if (key === 'data' && node.values) {
      const name = `rows_${datasets.size}`;
      datasets.set(name, node.values);
      return { name };
    }
    if (key === 'scale' && node?.domain) return { ...node, domain: { expr: named(key, node.domain) } };
    if (key === 'title' && node?.text) return { ...node, text: { expr: named(key, node.text) } };
    if (key !== 'axis' || !node?.labelExpr) return node;
    const values = named('values', node.values);
    return {
      ...node,
      values: { expr: values },
      tickCount: { expr: `length(${values}) + 1` },
      labelExpr: labelExprOf(named('labels', labelsIn(node.labelExpr)), values),
    };
  };
  const { config, ...views } = spec;
  const lifted = JSON.parse(JSON.stringify(views, lift));
  const params = [...parameters.keys()].map((name) => ({ name }));
  return { text: JSON.stringify({ ...lifted, params, config }), datasets, parameters };
}
