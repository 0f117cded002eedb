import { stringify } from 'yaml';
import { z } from 'zod';
import { ConfigError } from '../../base/config-file/diagnostic.js';
import { valueAt, type YamlEdit } from '../../base/config-file/edit-yaml.js';
import { inlineYaml } from '../../base/config-file/yaml-file.js';
import type { SchemaWithDialect } from '../../semantic/expression.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';

/** A metric or a dimension by its key, or one stored value of a dimension. */
export const nameTargetSchema = z.object({
  section: z.enum(['metrics', 'dimensions']),
  key: z.string(),
  value: z.string().optional(),
});

const proposedMetricSchema = z.object({
  names: z.array(z.string()),
  table: z.string(),
  sql: z.string(),
  filter: z.string().optional(),
  time: z.string().optional(),
  format: z.enum(['number', 'currency', 'percent']).optional(),
  unit: z.string().optional(),
});

export const proposalSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('name'), name: z.string().min(1), target: nameTargetSchema }),
  z.object({ kind: z.literal('metric'), key: z.string(), metric: proposedMetricSchema }),
]);

export type NameTarget = z.infer<typeof nameTargetSchema>;
export type ProposedMetric = z.infer<typeof proposedMetricSchema>;
/** One change to a semantic model. */
export type Proposal = z.infer<typeof proposalSchema>;

/** The model as it would be with the proposal, or undefined if that cannot load. Nothing is saved or queried. */
export function applyProposal(
  model: SemanticModel,
  proposal: Proposal,
  source: SchemaWithDialect,
): SemanticModel | undefined {
  if (proposal.kind === 'metric') {
    const metric = loadMetric(model, proposal.key, proposal.metric, source);
    return metric && { ...model, metrics: [...model.metrics, metric] };
  }
  const { section, key, value } = proposal.target;
  const current = currentNames(model, proposal.target);
  if (!current) return undefined;
  const names = [...current, proposal.name];
  if (section === 'metrics')
    return { ...model, metrics: model.metrics.map((each) => (each.name === key ? { ...each, names } : each)) };
  const dimensions = model.dimensions.map((each) => {
    if (each.name !== key) return each;
    return value === undefined ? { ...each, names } : { ...each, values: { ...each.values, [value]: names } };
  });
  return { ...model, dimensions };
}

/** `content` is the model's YAML as it is stored now. Undefined if the proposal no longer fits the model. */
export function proposalEdit(proposal: Proposal, model: SemanticModel, content?: unknown): YamlEdit | undefined {
  if (proposal.kind === 'metric') {
    const path = ['metrics', proposal.key];
    return valueAt(content, path) === undefined ? { path, value: proposal.metric } : undefined;
  }
  const { section, key, value } = proposal.target;
  const path = [section, key, ...(value === undefined ? ['names'] : ['values', value])];
  const current = currentNames(model, proposal.target);
  if (!current) return undefined;
  const written = [valueAt(content, path) ?? []].flat();
  return { path, value: [...new Set([...(written.length > 0 ? written : current), proposal.name])] };
}

/** The first name is the label, so a value with none keeps itself in that place. */
function currentNames(model: SemanticModel, { section, key, value }: NameTarget): readonly string[] | undefined {
  const definition = [...model[section]].find(({ name }) => name === key);
  if (!definition || value === undefined) return definition?.names;
  if (!('values' in definition)) return undefined;
  const labels = Object.hasOwn(definition.values, value) ? definition.values[value] : undefined;
  return labels?.length ? labels : [value];
}

/** Loads the metric alone. Its time is taken from the model, where the storage format has been detected. */
function loadMetric(
  model: SemanticModel,
  key: string,
  entry: ProposedMetric,
  { schema, dialect }: SchemaWithDialect,
): Metric | undefined {
  const table = findTableModel(model, entry.table);
  const time = entry.time ? table?.otherTimes?.find(({ column }) => column === entry.time) : table?.time;
  try {
    const text = stringify({ metrics: { [key]: entry } });
    const [metric] = loadSemanticModel(inlineYaml('semantic', text), schema, dialect).metrics;
    return metric && { ...metric, parts: metric.parts.map((part) => ({ ...part, time: time ?? part.time })) };
  } catch (error) {
    if (error instanceof ConfigError) return undefined;
    throw error;
  }
}
