import { anonymousMember } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import { runPeriodically } from '../../base/run-periodically.js';
import type { Services } from '../../conversation/services.js';
import { recordApiKeyOwners } from './departed-people.js';

/** Starts the background tasks of a long-running process. Returns a function that stops them. */
export function startBackgroundTasks(services: Services): () => Promise<void> {
  const { workspace, people, store, log } = services;
  const warmed = new WeakSet<Agent>();
  const stopping = new AbortController();

  async function warmAgents(): Promise<void> {
    for (const name of Object.keys(workspace.config().agents)) {
      // An unreachable datasource is already logged, and users see the error when they ask a question.
      const agent = await workspace.agent(name).catch(() => undefined);
      if (!agent || warmed.has(agent)) continue;
      warmed.add(agent);
      await Promise.all([agent.knowledge.warm(), workspace.models().has('sql') && workspace.python().available()]);
      await agent.catalog.warm(agent.getValueSampler(anonymousMember), stopping.signal);
    }
  }

  const stops = [
    runPeriodically(10_000, people.refresh, log),
    runPeriodically(10_000, workspace.refreshSchemas, log),
    runPeriodically(10_000, warmAgents, log, 0),
    runPeriodically(10 * 60_000, () => store.prune(workspace.config().keep, stopping.signal), log, 10_000),
    runPeriodically(10 * 60_000, () => recordApiKeyOwners(services, stopping.signal), log, 10_000),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(stops.map((stop) => stop()));
  };
}
