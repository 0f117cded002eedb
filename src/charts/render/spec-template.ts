import type { TopLevelSpec } from 'vega-lite';
import { buildLabelExpr, parseLabelExpr } from '../layout/layers.js';

/** A spec with its data and text extracted. Most charts of one kind share the same template. */
interface SpecTemplate {
  /** Vega-Lite, as JSON. It names a dataset or a parameter wherever the spec had a value. */
  readonly text: string;
  readonly datasets: ReadonlyMap<string, object[]>;
  readonly parameters: ReadonlyMap<string, unknown>;
}

interface SpecNode {
  readonly values?: object[];
  readonly domain?: unknown;
  readonly text?: unknown;
  readonly labelExpr?: string;
}

/**
 * Only for specs built by our code, which are stacks of panels. A template can be cached, and compiling takes over half
 * of Vega's time.
 */
export function extractSpecTemplate(spec: TopLevelSpec): SpecTemplate {
  const datasets = new Map<string, object[]>();
  const parameters = new Map<string, unknown>();
  const names = new Map<string, string>();
  // Layers share a scale only if they give its domain the same name.
  const addParameter = (role: string, value: unknown): string => {
    const key = role + JSON.stringify(value);
    const name = names.get(key) ?? `given_${names.size}`;
    names.set(key, name);
    parameters.set(name, value);
    return name;
  };
  const extractValues = (key: string, node: SpecNode): unknown => {
    if (key === 'data' && node.values) {
      const name = `rows_${datasets.size}`;
      datasets.set(name, node.values);
      return { name };
    }
    if (key === 'scale' && node?.domain) return { ...node, domain: { expr: addParameter(key, node.domain) } };
    if (key === 'title' && node?.text) return { ...node, text: { expr: addParameter(key, node.text) } };
    if (key !== 'axis' || !node?.labelExpr) return node;
    const values = addParameter('values', node.values);
    return {
      ...node,
      values: { expr: values },
      tickCount: { expr: `length(${values}) + 1` },
      labelExpr: buildLabelExpr(addParameter('labels', parseLabelExpr(node.labelExpr)), values),
    };
  };
  const { config, ...views } = spec;
  const lifted = JSON.parse(JSON.stringify(views, extractValues));
  const params = [...parameters.keys()].map((name) => ({ name }));
  return { text: JSON.stringify({ ...lifted, params, config }), datasets, parameters };
}
