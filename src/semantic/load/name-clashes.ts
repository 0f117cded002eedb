import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { foldWidthAndCase } from '../../text/fold.js';
import type { ModelFile } from './model-file.js';

interface NameUsage {
  readonly word: string;
  readonly owner: string;
  readonly path: readonly string[];
}

/** Words that would mean two things, so that a question could be answered with either. */
export function findNameClashes(file: ModelFile): ConfigMistake[] {
  const entries = (['metrics', 'dimensions'] as const).flatMap((section) =>
    Object.entries<{ names: string[] }>(file[section]).map(([key, { names }]) => ({
      key,
      names: names.length > 0 ? names : [key.replaceAll('_', ' ')],
      owner: `the ${section.slice(0, -1)} ${key}`,
      path: [section, key],
    })),
  );
  const keys = entries.map(({ key, owner, path }) => ({ word: key, owner, path }));
  const names = entries.flatMap(({ names, owner, path }) =>
    names.map((word) => ({ word, owner, path: [...path, 'names'] })),
  );
  const values = Object.entries(file.dimensions).map(([key, dimension]) =>
    Object.entries(dimension.values).flatMap(([value, words]) =>
      words.map((word) => ({ word, owner: `the value ${value}`, path: ['dimensions', key, 'values', value] })),
    ),
  );
  return [keys, names, ...values].flatMap(findDuplicates);
}

function findDuplicates(usages: readonly NameUsage[]): ConfigMistake[] {
  const owners = new Map<string, string>();
  return usages.flatMap(({ word, owner, path }) => {
    const folded = foldWidthAndCase(word);
    const first = owners.get(folded) ?? owner;
    owners.set(folded, first);
    return first === owner ? [] : [{ path, message: `"${word}" already names ${first}.` }];
  });
}
