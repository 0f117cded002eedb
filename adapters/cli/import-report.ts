import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { groupBy } from '../../src/group-by.js';
import { Problem } from '../../src/problem.js';
import { draftText } from '../../src/semantic/draft/draft.js';
import type { Conversion, Omission } from '../../src/semantic/import/conversion.js';
import type { Imported } from '../../src/semantic/import/finish.js';
import { grantsText } from '../../src/semantic/import/grants-text.js';
import { counted } from '../../src/workspace/check/item.js';
import { print } from './output.js';

interface Outcome extends Imported, Pick<Conversion, 'grants' | 'lostPolicies'> {
  readonly isTried: boolean;
}

/** Writes the files, says what became of everything, and returns the exit code. */
export function writeImport(outcome: Outcome, { out, force }: { out: string; force?: boolean }): number {
  const { draft, omissions, grants, lostPolicies, isTried } = outcome;
  const [metrics = 0, dimensions = 0] = [draft.metrics, draft.dimensions].map((section) => Object.keys(section).length);
  const grantsFile = `${out.replace(/(\.semantic)?\.ya?ml$/, '')}.access.yaml`;
  const left = section('Not carried over:', omissions);
  const lost = section(
    'ACCESS RULES THAT WERE NOT CARRIED OVER. Write grants for them before anyone asks (docs/guard.md):',
    lostPolicies,
  );
  const filters = Object.entries(draft.tables).flatMap(([name, { filter }]) => (filter ? `${name} (${filter})` : []));
  const isEmpty = metrics + dimensions === 0;
  if (!isEmpty) {
    const heading = [
      'Imported by `tabletalk import`. docs/semantic-model.md describes each key.',
      ...lost,
      ...left,
    ].join('\n');
    write([[out, draftText(draft, heading)], ...(grants ? [[grantsFile, grantsText(grants)] as const] : [])], force);
  }
  const lines = isEmpty
    ? ['Nothing could be carried over, so nothing was written.']
    : [
        `✓ Wrote ${counted(metrics, 'metric')} and ${counted(dimensions, 'dimension')} to ${out}. Name it as the agent's \`semantic\`.`,
        isTried
          ? '✓ Each has been run on the database.'
          : '! None has been tried, for want of a database. Give --config or --data, or run `tabletalk check`.',
        ...(filters.length > 0
          ? [`! The present model's table filters are kept, and narrow these metrics too: ${filters.join(', ')}`]
          : []),
        ...(grants
          ? [
              `! The source limits who sees what. Its rules are NOT in force until you move ${grantsFile} into the config.`,
            ]
          : []),
      ];
  print([...lines, ...left].join('\n'));
  if (lost.length > 0) process.stderr.write(`${lost.join('\n')}\n`);
  return isEmpty || lost.length > 0 ? 1 : 0;
}

function section(title: string, omissions: readonly Omission[]): string[] {
  const lines = [...groupBy(omissions, ({ why }) => why)].map(
    ([why, some]) => `- ${[...new Set(some.map(({ what }) => what))].join(', ')}: ${why}`,
  );
  return lines.length > 0 ? ['', title, ...lines] : [];
}

function write(files: readonly (readonly [file: string, text: string])[], force: boolean | undefined): void {
  const taken = files.find(([file]) => existsSync(file));
  if (taken && !force)
    throw new Problem('bad_request', `${taken[0]} exists. Add --force to replace it, or choose another with --out.`);
  try {
    for (const [file, text] of files) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  } catch (error) {
    throw new Problem('bad_request', `The files could not be written: ${(error as Error).message}`);
  }
}
