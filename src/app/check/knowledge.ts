import { usageMessage } from '../../base/problem.js';
import { listKnowledgeFiles, loadFileEntries } from '../../knowledge/folder.js';
import type { KeyValueStore } from '../../store/key-value.js';
import {
  errorItems,
  formatCountWithNoun,
  okItem,
  runSetupCheck,
  type SetupCheckContext,
  type SetupCheckItem,
} from './check-item.js';

/** Read every file again, because the store may have cached a failure that has since been fixed. */
const noCache: KeyValueStore = { get: async () => undefined, set: async () => {} };

export async function checkKnowledgeFiles(
  agent: string,
  { workspace, locate }: SetupCheckContext,
): Promise<SetupCheckItem[]> {
  const folder = workspace.config().agents[agent]?.knowledge;
  if (!folder) return [];
  const path = ['agents', agent, 'knowledge'];
  return runSetupCheck(path, locate, async () => {
    const files = listKnowledgeFiles(folder);
    const entries = await Promise.all(files.map((file) => loadFileEntries(file, noCache)));
    const problems = entries.flat().flatMap(({ problem }) => problem?.split('\n') ?? []);
    if (problems.length > 0) return errorItems(problems.map((message) => locate({ path, ...usageMessage(message) })));
    return [okItem(`Agent ${agent}: ${formatCountWithNoun(files.length, 'knowledge file')} read`)];
  });
}
