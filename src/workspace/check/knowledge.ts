import { entriesIn, filesIn } from '../../knowledge/folder.js';
import type { KeyValue } from '../../store/key-value.js';
import { attempt, type Bench, counted, errorItems, type Item, ok } from './item.js';

/** Every file is read anew: the store may remember a failure that has since been mended. */
const noCache: KeyValue = { get: async () => undefined, set: async () => {} };

export async function knowledgeItems(agent: string, { workspace, locate }: Bench): Promise<Item[]> {
  const folder = workspace.config().agents[agent]?.knowledge;
  if (!folder) return [];
  const path = ['agents', agent, 'knowledge'];
  return attempt(path, locate, async () => {
    const files = filesIn(folder);
    const entries = await Promise.all(files.map((file) => entriesIn(file, noCache)));
    const problems = entries.flat().flatMap(({ problem }) => problem?.split('\n') ?? []);
    if (problems.length > 0) return errorItems(problems.map((message) => locate({ path, message })));
    return [ok(`Agent ${agent}: ${counted(files.length, 'knowledge file')} read`)];
  });
}
