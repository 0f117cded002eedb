import { getAgentAccessRules } from '../../access/agent-rules.js';
import { defaultGrants } from '../../access/grants/grant.js';
import { checkWho } from '../../access/grants/who.js';
import { widestGrants } from '../../access/visibility/knowledge-access.js';
import type { Agent } from '../../agent/agent.js';
import { addToGroup } from '../../base/group-by.js';
import { usageMessage } from '../../base/problem.js';
import { listKnowledgeFiles, loadFileEntries } from '../../knowledge/folder.js';
import type { KnowledgeTarget } from '../../knowledge/readers.js';
import { noopStore } from '../../store/key-value.js';
import {
  errorItems,
  formatCountWithNoun,
  okItem,
  runSetupCheck,
  type SetupCheckContext,
  type SetupCheckItem,
} from './check-item.js';

export async function checkKnowledge(
  name: string,
  { workspace, locate }: SetupCheckContext,
): Promise<SetupCheckItem[]> {
  const { agents, groups } = workspace.config();
  const folder = agents[name]?.knowledge;
  const path = ['agents', name, 'knowledge'];
  return runSetupCheck(path, locate, async () => {
    const files = folder ? listKnowledgeFiles(folder) : [];
    // Read every file again, because the store may have cached a failure that has since been fixed.
    const entries = await Promise.all(files.map((file) => loadFileEntries(file, noopStore)));
    // The agent's own check reports why it cannot be opened.
    const agent = await workspace.agent(name).catch(() => undefined);
    const problems = [
      ...entries.flat().flatMap(({ problem }) => problem?.split('\n') ?? []),
      ...(agent ? await findWhoMistakes(agent, Object.keys(groups)) : []),
    ];
    if (problems.length > 0) return errorItems(problems.map((message) => locate({ path, ...usageMessage(message) })));
    return [
      ...(folder ? [okItem(`Agent ${name}: ${formatCountWithNoun(files.length, 'knowledge file')} read`)] : []),
      ...(agent ? await describeReaders(agent) : []),
    ];
  });
}

async function findWhoMistakes({ knowledge }: Agent, groups: readonly string[]): Promise<string[]> {
  const folders = await knowledge.listFolders();
  return [
    ...[...folders, ...(await knowledge.list())].flatMap(({ target, rule }) =>
      checkWho(rule?.who ?? [], groups).map(({ message }) => `${targetName(target)}: who: ${message}`),
    ),
    ...folders
      .filter(({ missing }) => missing)
      .map(
        ({ target, rule }) =>
          `"${targetName(target)}" has a \`who\` but is not in the folder. It may have been renamed, so knowledge with no \`who\` of its own is withheld. Correct or remove the \`who\` in ${rule?.fixed ? '`knowledgeWho`' : 'the console'}.`,
      ),
  ];
}

async function describeReaders({
  name,
  knowledge,
  config,
  schema,
  model,
  datasource,
}: Agent): Promise<SetupCheckItem[]> {
  const grants = config.access ?? defaultGrants;
  const widest = widestGrants(grants, getAgentAccessRules(schema, model, datasource.dialect));
  const positions = widest.map((grant) => `#${grants.indexOf(grant) + 1}`).join(', ');
  const byDefault = config.access ? `people whose grants name all the tables of grant ${positions}` : 'everyone';
  const byReaders = new Map<string, string[]>();
  for (const { target, who } of await knowledge.list())
    addToGroup(byReaders, who ? who.join(', ') || 'nobody' : byDefault, targetName(target));
  return [...byReaders].map(([readers, names]) => ({
    level: 'ok',
    text: `Agent ${name}: knowledge for ${readers}`,
    names,
  }));
}

function targetName({ path, name }: KnowledgeTarget): string {
  return [path, name].filter(Boolean).join(' › ');
}
