import { noteKeyHolders } from './access/leavers.js';
import { anyone } from './access/people.js';
import type { Desk } from './conversation/desk.js';
import { repeat } from './repeat.js';
import type { Agent } from './workspace/agent.js';

/** The background work of a long-running process. Returns the way to stop it. */
export function startUpkeep(desk: Desk): () => Promise<void> {
  const { workspace, people, store, log } = desk;
  const warmed = new WeakSet<Agent>();
  const stopping = new AbortController();

  async function warmAgents(): Promise<void> {
    for (const name of Object.keys(workspace.config().agents)) {
      // A datasource that is down has been logged already, and its questions say so.
      const agent = await workspace.agent(name).catch(() => undefined);
      if (!agent || warmed.has(agent)) continue;
      warmed.add(agent);
      await Promise.all([agent.knowledge.warm(), workspace.models().has('sql') && workspace.python().available()]);
      await agent.catalog.warm(agent.samplerOf(anyone), stopping.signal);
    }
  }

  const stops = [
    repeat(10_000, people.refresh, log),
    repeat(10_000, workspace.refresh, log),
    repeat(10_000, warmAgents, log, 0),
    repeat(10 * 60_000, () => store.prune(workspace.config().keep, stopping.signal), log, 10_000),
    repeat(10 * 60_000, () => noteKeyHolders(desk, stopping.signal), log, 10_000),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(stops.map((stop) => stop()));
  };
}
