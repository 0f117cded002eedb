import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { problemMessage } from '../../base/problem.js';
import { foldWidthAndCase } from '../../text/fold.js';
import { namesOrKey } from './metric-heading.js';
import type { ModelFile } from './model-file.js';

interface NameUsage {
  readonly word: string;
  readonly kind: 'metric' | 'dimension' | 'value';
  readonly owner: string;
  readonly path: readonly string[];
}

/** Words that would mean two things, so that a question could be answered with either. */
export function findNameClashes(file: ModelFile): ConfigMistake[] {
  const entries = (['metrics', 'dimensions'] as const).flatMap((section) =>
    Object.entries<{ names: string[] }>(file[section]).map(([key, { names }]) => ({
      key,
      names: namesOrKey(names, key),
      kind: section === 'metrics' ? ('metric' as const) : ('dimension' as const),
      owner: key,
      path: [section, key],
    })),
  );
  const keys = entries.map(({ key, kind, owner, path }) => ({ word: key, kind, owner, path }));
  const names = entries.flatMap(({ names, kind, owner, path }) =>
    names.map((word) => ({ word, kind, owner, path: [...path, 'names'] })),
  );
  const values = Object.entries(file.dimensions).map(([key, dimension]) =>
    Object.entries(dimension.values).flatMap(([value, words]) =>
      words.map(
        (word): NameUsage => ({ word, kind: 'value', owner: value, path: ['dimensions', key, 'values', value] }),
      ),
    ),
  );
  return [keys, names, ...values].flatMap(findDuplicates);
}

function findDuplicates(usages: readonly NameUsage[]): ConfigMistake[] {
  const owners = new Map<string, NameUsage>();
  return usages.flatMap((usage) => {
    const { word, path } = usage;
    const folded = foldWidthAndCase(word);
    const first = owners.get(folded) ?? usage;
    owners.set(folded, first);
    const { kind, owner } = first;
    if (kind === usage.kind && owner === usage.owner) return [];
    return [{ path, ...problemMessage('name_taken', { word, kind, owner }) }];
  });
}
