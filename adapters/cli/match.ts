import { writeFileSync } from 'node:fs';
import { bridgeLines, figureMatchWords } from '../../cards/wording/figure-match.js';
import type { SaveSettingServices } from '../../src/app/admin/change-settings.js';
import { operatorRole } from '../../src/app/admin/console-role.js';
import { editSemanticModel, type SemanticModelContent } from '../../src/app/admin/edit-setting.js';
import { FormError } from '../../src/app/admin/form-error.js';
import { isInConfigFile } from '../../src/app/admin/settings.js';
import { type DefinitionChoice, definitionEdits } from '../../src/app/finance/definition-edits.js';
import {
  canSaveProposal,
  type FigureMatch,
  matchFigures,
  needsOtherTimezone,
} from '../../src/app/finance/match-figures.js';
import { requireChecksPass } from '../../src/app/finance/require-checks.js';
import { readFigurePeriod, requireFigure } from '../../src/app/finance/trusted-figure.js';
import { openWorkspace } from '../../src/app/workspace/workspace.js';
import { editYaml, yamlContent } from '../../src/base/config-file/edit-yaml.js';
import { inlineYaml, readTextFile } from '../../src/base/config-file/yaml-file.js';
import { UsageError } from '../../src/base/problem.js';
import { openStore } from '../../src/store/store.js';
import { calendarAt } from '../../src/text/periods/calendar.js';
import { requireAgentName } from '../shared/api/caller-request.js';
import { type ConfigSourceOptions, loadCommandConfig } from './config-source.js';
import type { CliDependencies } from './dependencies.js';
import { printLine } from './output.js';

export interface MatchCommandOptions extends ConfigSourceOptions {
  readonly agent?: string;
  /** The number of a definition in the list, or `true` for the only one that matches. */
  readonly save?: string | true;
}

/** `pairs` holds a period and a figure by turns. Exits with 1 if no definition gives the figures. */
export async function runMatchCommand(
  metric: string,
  pairs: readonly string[],
  options: MatchCommandOptions,
  dependencies: CliDependencies,
): Promise<number> {
  if (pairs.length % 2 > 0) throw new UsageError('Give a period and a figure, such as: 2026-11 3,175,445.09');
  const loaded = await loadCommandConfig(options, dependencies);
  const store: SaveSettingServices['store'] = await openStore(loaded.config.store, dependencies.now);
  const workspace = await openWorkspace(loaded, { ...dependencies, store, shared: {} });
  try {
    const config = workspace.config();
    const name = requireAgentName(Object.keys(config.agents), options.agent);
    const { semantic, datasource = '' } = config.agents[name] ?? {};
    if (!semantic) throw new UsageError(`The agent ${name} has no semantic model. \`tabletalk init\` drafts one.`);
    const calendar = calendarAt(dependencies.now(), config);
    const figures = pairs.flatMap((period, at) =>
      at % 2 === 0 ? { ...readFigurePeriod(period, calendar), equals: requireFigure(pairs[at + 1] ?? '') } : [],
    );
    const match = await matchFigures({ metric, figures }, semantic, await workspace.datasource(datasource), calendar);
    printLine(formatMatch(match));
    if (match.verdict === 'none' || match.verdict === 'not_searched') return 1;
    if (!options.save) {
      printLine('To save one and keep the figures as checks, add --save and its number.');
      return 0;
    }
    const proposal = match.proposals[options.save === true ? 0 : Number(options.save) - 1];
    if (!proposal || !canSaveProposal(match, proposal) || (options.save === true && match.verdict !== 'match'))
      throw new UsageError('Nothing was saved. Give --save the number of a definition that can be saved.');
    const services = { ...dependencies, store, workspace, getConfig: workspace.config };
    await saveChoice(services, name, { metric: match.metric, definition: proposal.definition, figures });
    printLine('Saved. `tabletalk check` now tests these figures.');
    return 0;
  } finally {
    await workspace.close();
    await store.close();
  }
}

async function saveChoice(services: SaveSettingServices, name: string, choice: DefinitionChoice): Promise<void> {
  const config = services.getConfig();
  const agent = config.agents[name];
  if (!agent?.semantic || !isInConfigFile(services.workspace.fileConfig(), { section: 'agents', name }))
    return editSemanticModel(services, operatorRole, name, (model) => definitionEdits(model, choice)).catch(
      (error: unknown) => {
        if (!(error instanceof FormError)) throw error;
        throw new UsageError(
          error.faults.map((fault) => ('reason' in fault ? fault.reason : fault.message)).join('\n'),
        );
      },
    );
  const before = readTextFile(agent.semantic);
  const text = editYaml(before, definitionEdits(yamlContent(before) as SemanticModelContent, choice));
  await requireChecksPass(services, {
    ...config,
    agents: { [name]: { ...agent, semantic: inlineYaml('model', text) } },
  });
  writeFileSync(agent.semantic, text);
}

function formatMatch(match: FigureMatch): string {
  const words = figureMatchWords.en;
  const blocks = match.proposals.map((proposal, index) => {
    const lines = bridgeLines(match, proposal, 'en').map(({ parts, amount, isTotal }) => {
      const text = parts.map(({ label, sql }) => (sql ? `${label}: ${sql}` : label)).join('; ');
      return `${isTotal ? '=' : ' '} ${amount.padStart(18)}  ${text}`;
    });
    const title = `${index + 1}.${proposal.definition ? '' : ` ${words.asItIs}`}`;
    return [title, ...lines, ...(needsOtherTimezone(proposal) ? [words.changeZoneFirst] : [])].join('\n');
  });
  return [
    words.verdicts[match.verdict],
    !match.existing && words.isNew(match.metric),
    ...blocks,
    match.tables.length > 0 && words.searched(match.tried.toLocaleString('en'), match.tables.join(', ')),
  ]
    .filter(Boolean)
    .join('\n\n');
}
