import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import { countAgentData } from '../../../../src/app/admin/delete-agent-data.js';
import { isInConfigFile, listSettings } from '../../../../src/app/admin/settings.js';
import type { Workspace } from '../../../../src/app/workspace/workspace.js';
import type { Store } from '../../../../src/store/store.js';
import type { ConsolePageContext } from '../page.js';

/** What goes with each agent that was made in the console. One that the file overrides leaves its data to that one. */
export async function describeAgentRemovals(
  { store, workspace }: { store: Store; workspace: Pick<Workspace, 'fileConfig'> },
  { language }: ConsolePageContext,
): Promise<Map<string, string>> {
  const words = consoleSetupWords[language];
  const warnings = new Map<string, string>();
  for (const setting of await listSettings(store)) {
    if (setting.section !== 'agents' || isInConfigFile(workspace.fileConfig(), setting)) continue;
    const counts = await countAgentData(store, setting.name);
    warnings.set(
      setting.name,
      words.deletesAgent(counts.map(([kind, count]) => `${words.agentData[kind]} (${count})`)),
    );
  }
  return warnings;
}
