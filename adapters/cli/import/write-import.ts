import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { formatCountWithNoun } from '../../../src/app/check/check-item.js';
import { formatModelDraft } from '../../../src/app/drafting/model-draft.js';
import type { ImportConversion, ImportOmission } from '../../../src/app/importers/conversion.js';
import type { ImportedModel } from '../../../src/app/importers/finish-import.js';
import { formatGrantsYaml } from '../../../src/app/importers/grants-yaml.js';
import { groupBy } from '../../../src/base/group-by.js';
import { UsageError } from '../../../src/base/problem.js';
import { printLine, printToStderr } from '../output.js';

interface ImportCommandResult extends ImportedModel, Pick<ImportConversion, 'grants' | 'lostPolicies'> {
  readonly isTestedOnDatabase: boolean;
}

/** Writes the files, prints what was and was not imported, and returns the exit code. */
export function writeImport(outcome: ImportCommandResult, { out, force }: { out: string; force?: boolean }): number {
  const { draft, omissions, grants, lostPolicies, isTestedOnDatabase } = outcome;
  const [metrics = 0, dimensions = 0] = [draft.metrics, draft.dimensions].map((section) => Object.keys(section).length);
  const grantsFile = `${out.replace(/(\.semantic)?\.ya?ml$/, '')}.access.yaml`;
  const omissionLines = formatSection('Not carried over:', omissions);
  const lostPolicyLines = formatSection(
    'ACCESS RULES THAT WERE NOT CARRIED OVER. Write grants for them before anyone asks (docs/access.md):',
    lostPolicies,
  );
  const filters = Object.entries(draft.tables).flatMap(([name, { filter }]) => (filter ? `${name} (${filter})` : []));
  const isEmpty = metrics + dimensions === 0;
  if (!isEmpty) {
    const heading = [
      'Imported by `tabletalk import`. docs/semantic-model.md describes each key.',
      ...lostPolicyLines,
      ...omissionLines,
    ].join('\n');
    writeFiles(
      [[out, formatModelDraft(draft, heading)], ...(grants ? [[grantsFile, formatGrantsYaml(grants)] as const] : [])],
      force,
    );
  }
  const lines = isEmpty
    ? ['Nothing could be carried over, so nothing was written.']
    : [
        `✓ Wrote ${formatCountWithNoun(metrics, 'metric')} and ${formatCountWithNoun(dimensions, 'dimension')} to ${out}. Name it as the agent's \`semantic\`.`,
        isTestedOnDatabase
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
  printLine([...lines, ...omissionLines].join('\n'));
  if (lostPolicyLines.length > 0) printToStderr(lostPolicyLines.join('\n'));
  return isEmpty || lostPolicyLines.length > 0 ? 1 : 0;
}

function formatSection(title: string, omissions: readonly ImportOmission[]): string[] {
  const lines = [...groupBy(omissions, ({ why }) => why)].map(
    ([why, group]) => `- ${[...new Set(group.map(({ what }) => what))].join(', ')}: ${why}`,
  );
  return lines.length > 0 ? ['', title, ...lines] : [];
}

function writeFiles(files: readonly (readonly [file: string, text: string])[], force: boolean | undefined): void {
  const existing = files.find(([file]) => existsSync(file));
  if (existing && !force)
    throw new UsageError(`${existing[0]} exists. Add --force to replace it, or choose another with --out.`);
  try {
    for (const [file, text] of files) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  } catch (error) {
    throw new UsageError(`The files could not be written: ${(error as Error).message}`);
  }
}
