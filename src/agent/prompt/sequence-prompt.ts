import type { SemanticModel, Sequence } from '../../semantic/model.js';
import { pluckNames } from '../../semantic/schema-lookup.js';
import { reachDimension } from '../../semantic/sequences/sequence-joins.js';
import { dimensionSources } from '../provenance/list-sources.js';
import type { GroupReaders, Provenance } from '../provenance/provenance.js';
import type { PromptPart } from './prompt.js';

const maxSequences = 12;
const maxDimensions = 20;

/** The funnels, retention and overviews that the model may name. With `group`, only those that everyone there may know of. */
export async function listSequencesForPrompt(
  model: SemanticModel,
  group: GroupReaders | undefined,
): Promise<{ kinds: Sequence['kind'][]; part: PromptPart; narrowed: boolean }> {
  const shown: { kind: Sequence['kind']; text: object; provenance: Provenance }[] = [];
  for (const sequence of model.sequences?.slice(0, maxSequences) ?? []) {
    const { kind, name, names, description, steps, within, cohort = 'first' } = sequence;
    const dimensions = model.dimensions
      .flatMap((dimension) => reachDimension(model, sequence, dimension) ?? [])
      .filter(({ at, dimension }) => at < steps.length - 1 && !dimension.relative)
      .sort((a, b) => a.at - b.at)
      .slice(0, maxDimensions)
      .map(({ dimension }) => dimension);
    const provenance = [{ kind, name }, ...dimensions.flatMap(dimensionSources)];
    if (group && !(await group.maySee(provenance))) continue;
    const own =
      kind === 'funnel'
        ? { steps: steps.map((step) => step.names), within }
        : { start: steps[0].table, back: steps[1]?.table, cohort };
    shown.push({ kind, provenance, text: { name, names, description, ...own, by: pluckNames(dimensions) } });
  }
  const overviews: { text: object; provenance: Provenance }[] = [];
  // With only one, the model need not name it.
  for (const { name, names, metrics } of model.overviews?.[1] ? model.overviews.slice(0, maxSequences) : []) {
    const provenance = metrics.map((each) => ({ kind: 'metric' as const, name: each }));
    if (!group || (await group.maySee(provenance))) overviews.push({ text: { name, names }, provenance });
  }
  const ofKind = (kind: Sequence['kind']): object[] => shown.flatMap((each) => (each.kind === kind ? each.text : []));
  return {
    kinds: shown.map(({ kind }) => kind),
    narrowed: shown.length < Math.min(model.sequences?.length ?? 0, maxSequences),
    part: {
      variables: {
        funnels: ofKind('funnel'),
        retention: ofKind('retention'),
        overviews: overviews.map(({ text }) => text),
      },
      provenance: [...shown, ...overviews].flatMap(({ provenance }) => provenance),
    },
  };
}
