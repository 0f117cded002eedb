import { LRUCache } from 'lru-cache';
import type { DataReader } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { resolveWithin } from '../../base/resolve-within.js';
import type { Dimension, SemanticModel } from '../../semantic/model.js';
import type { SampleCache } from '../samples/sample-cache.js';
import type { SampleProbe } from '../samples/sample-probes.js';
import type { ValueSampler } from '../samples/sampler.js';
import { findMentionedValues, questionLookupKeys } from '../samples/value-mentions.js';
import { type DimensionCheck, planLookups, type RowCheck, type WordedDefinition } from './lookup-plan.js';
import { foundRowKey } from './row-lookup.js';

/**
 * The person's model without the declared values, terms and examples that name rows which they cannot see. `reader`
 * reads as that person. `unrestricted` only tells which words of a text are stored values.
 */
export type DefinitionFilter = (
  model: SemanticModel,
  reader: DataReader,
  unrestricted: () => DataReader,
) => Promise<SemanticModel>;

/** A look-up that takes longer finds nothing for this turn. It goes on, and fills the cache for the next. */
const lookupTimeoutMs = 4000;

export function createDefinitionFilter(
  full: SemanticModel,
  sampler: ValueSampler,
  cache: SampleCache,
): DefinitionFilter {
  const plans = memoize((model: SemanticModel) => memoize((reader: DataReader) => planLookups(model, reader, full)));

  async function lookUp(probe: SampleProbe | undefined, reader: DataReader): Promise<ReadonlySet<string>> {
    const [found] = (probe && (await resolveWithin(lookupTimeoutMs, cache.read(probe, reader)))) ?? [];
    return new Set(found?.values);
  }

  return async (model, reader, unrestricted) => {
    const plan = plans(model)(reader);
    const hidden = new Set<WordedDefinition>(plan.unprovable);
    const hiddenValues = new Map<string, readonly string[]>();

    async function checkDimension({ dimension, own, texts, probeFor }: DimensionCheck): Promise<void> {
      const all =
        texts.length > 0 ? await resolveWithin(lookupTimeoutMs, sampler.tryDimension(dimension, unrestricted())) : [];
      const named = texts.map((text) => [
        ...namedDeclaredValues(dimension)(text),
        ...(all ? namedValues(all)(text) : []),
      ]);
      const wanted = [...new Set([...Object.keys(dimension.values), ...named.flat()])];
      const seen =
        own && wanted.length > 0
          ? await resolveWithin(lookupTimeoutMs, sampler.valuesFor(reader).ofDimension(own))
          : undefined;
      // A sample proves that a value is there. Unless it is complete, the database must be asked about the rest.
      const sampled = new Set(wanted.filter((value) => seen && sampledKeys(seen.values).has(foundRowKey([value]))));
      const isSettled = seen?.complete || sampled.size === wanted.length;
      const found = await lookUp(isSettled ? undefined : probeFor(wanted), reader);
      const isHidden = (value: string): boolean => !sampled.has(value) && !found.has(foundRowKey([value]));
      hiddenValues.set(dimension.name, Object.keys(dimension.values).filter(isHidden));
      for (const [at, text] of texts.entries()) if (!all || named[at]?.some(isHidden)) hidden.add(text);
    }

    async function checkRows({ probe, needs }: RowCheck): Promise<void> {
      const found = await lookUp(probe, reader);
      for (const { example, keys } of needs) if (!keys.every((key) => found.has(key))) hidden.add(example);
    }

    await Promise.all([...plan.dimensions.map(checkDimension), ...plan.rows.map(checkRows)]);
    return withoutHidden(model, hidden, hiddenValues);
  };
}

const sampledKeys = memoize((values: readonly string[]) => new Set(values.map((value) => foundRowKey([value]))));

const definitionWords = memoize((definition: WordedDefinition) => {
  const text = 'means' in definition ? [...definition.names, definition.means].join('\n') : definition.question;
  return { text, keys: questionLookupKeys(text) };
});

const namedValues = memoize((values: readonly string[]) =>
  memoize((definition: WordedDefinition) => {
    const { text, keys } = definitionWords(definition);
    return findMentionedValues(values, text, keys, Number.POSITIVE_INFINITY);
  }),
);

const namedDeclaredValues = memoize(({ values }: Dimension) => {
  const spellings = Object.entries(values).map(([value, words]) => ({ value, words: [value, ...words] }));
  return memoize((definition: WordedDefinition) =>
    spellings.filter(({ words }) => namedValues(words)(definition).length > 0).map(({ value }) => value),
  );
});

const narrowedModels = memoize((_: SemanticModel) => new LRUCache<string, SemanticModel>({ max: 4 }));

/** The same object for the same result, because the matcher's and the catalog's indexes are cached by its identity. */
function withoutHidden(
  model: SemanticModel,
  hidden: ReadonlySet<WordedDefinition>,
  hiddenValues: ReadonlyMap<string, readonly string[]>,
): SemanticModel {
  const dropped = model.dimensions.map(({ name }) => hiddenValues.get(name) ?? []);
  if (hidden.size === 0 && dropped.flat().length === 0) return model;
  const key = JSON.stringify([dropped, [...model.terms, ...model.examples].map((each) => Number(hidden.has(each)))]);
  const narrowed = narrowedModels(model).get(key) ?? {
    ...model,
    terms: model.terms.filter((term) => !hidden.has(term)),
    examples: model.examples.filter((example) => !hidden.has(example)),
    dimensions: model.dimensions.map((dimension, at) => ({
      ...dimension,
      values: Object.fromEntries(Object.entries(dimension.values).filter(([value]) => !dropped[at]?.includes(value))),
    })),
  };
  narrowedModels(model).set(key, narrowed);
  return narrowed;
}
