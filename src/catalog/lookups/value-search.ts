import { LRUCache } from 'lru-cache';
import type { DataReader } from '../../access/access.js';
import { digest } from '../../base/digest.js';
import { ignoreProblem, Problem } from '../../base/problem.js';
import { spellingKey } from '../../text/spellings.js';
import { noStoredValues } from '../samples/sample-probes.js';
import type { StoredValues, ValueField, ValueLookup, ValueSearch, ValueSearchOptions } from '../value-lookup.js';
import { allValuesSql, containingSql, maxSearchRows, resolveSearchedField, spellingsSql } from './search-sql.js';

interface SlowSearch {
  readonly found: StoredValues;
  readonly until: number;
}

const timeoutMs = 3000;
/** A quick search is as old as the datasource's result cache allows. A slow one is too costly to repeat so often. */
const slowMs = 500;
const keepSlowMs = 10 * 60_000;
/** With no more values than this, one list of them all serves every search. */
const maxListedValues = 200;

const datePattern = /^\d{4}-\d\d(-\d\d([ T][\d:.]+)?)?$/;

export function createValueSearch(now: () => number): (reader: DataReader, samples: ValueLookup) => ValueSearch {
  const slowSearches = new LRUCache<string, SlowSearch>({ max: 500 });

  /** Incomplete if the search fails, is refused, or reaches its row or time limit. */
  async function search(sql: string, reader: DataReader, options: ValueSearchOptions = {}): Promise<StoredValues> {
    const guarded = ignoreProblem(() => reader.guard(sql, 'defined'));
    if (!guarded) return noStoredValues;
    const key = digest(guarded.text);
    const kept = options.fresh ? undefined : slowSearches.get(key);
    if (kept && now() < kept.until) return kept.found;
    const startedAt = now();
    const keep = (found: StoredValues): StoredValues => {
      slowSearches.set(key, now() - startedAt < slowMs ? undefined : { found, until: now() + keepSlowMs });
      return found;
    };
    try {
      const { rows, truncated } = await reader.read(sql, {
        ...options,
        maxRows: maxSearchRows,
        timeoutMs,
        sample: true,
        lane: 'question',
      });
      const complete = !truncated && guarded.minGroupSize === undefined;
      return keep({ values: rows.flatMap(([value]) => value ?? []), complete });
    } catch (error) {
      if (!(error instanceof Problem) || options.signal?.aborted) throw error;
      return error.code === 'query_timeout' ? keep(noStoredValues) : noStoredValues;
    }
  }

  return (reader, samples) => {
    const sampleOf = (field: ValueField): Promise<StoredValues> =>
      'sql' in field ? samples.ofDimension(field) : samples.ofColumn(field);
    const hasFewValues = ({ values }: StoredValues): boolean => values.length > 0 && values.length <= maxListedValues;
    return {
      async findSpellings(field, values, options) {
        const searched = ignoreProblem(() => resolveSearchedField(field, reader));
        if (!searched || searched.reads.some(({ masked }) => masked)) return undefined;
        const texts = values.filter((value) => !datePattern.test(value) && !(searched.computed && /^\d+$/.test(value)));
        if (texts.length === 0) return undefined;
        const sample = await sampleOf(field);
        let found = hasFewValues(sample) && (await search(allValuesSql(searched, reader.dialect), reader, options));
        if (!found || found.values.length >= maxSearchRows)
          found = await search(spellingsSql(searched, texts, reader.dialect), reader, options);
        const keys = new Set(texts.map(spellingKey));
        const known = found.complete ? found.values : [...new Set([...found.values, ...sample.values])];
        return { values: known.filter((value) => keys.has(spellingKey(value))).sort(), complete: found.complete };
      },
      async findContaining(field, phrases, options) {
        const searched = ignoreProblem(() => resolveSearchedField(field, reader));
        if (!searched || searched.reads.some(({ masked, revealed }) => masked || revealed)) return noStoredValues;
        const all =
          hasFewValues(await sampleOf(field)) &&
          (await search(allValuesSql(searched, reader.dialect), reader, options));
        if (!all || all.values.length >= maxSearchRows)
          return search(containingSql(searched, phrases, reader.dialect), reader, options);
        const keys = phrases.map(spellingKey);
        return { ...all, values: all.values.filter((value) => keys.some((key) => spellingKey(value).includes(key))) };
      },
    };
  };
}
