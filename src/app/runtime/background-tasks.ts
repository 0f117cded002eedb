import type { PeopleService } from '../../access/people/people.js';
import { anonymousMember } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import { questionContextTokens } from '../../agent/budget.js';
import { approvalHoldsBack, mayReadValuesForModel } from '../../agent/query/value-visibility.js';
import type { PythonService } from '../../analysis/python-service.js';
import type { Log } from '../../base/log.js';
import { runPeriodically } from '../../base/run-periodically.js';
import type { BotChannels } from '../../conversation/bot-channel.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import type { Models } from '../../llm/models.js';
import { calendarAt } from '../../text/periods/calendar.js';
import type { Config } from '../config/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { recordApiKeyOwners } from './departed-people.js';

interface BackgroundTaskServices {
  readonly getConfig: () => Config;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly getModels: () => Models;
  readonly getPython: () => PythonService;
  readonly workspace: Pick<Workspace, 'refreshSchemas' | 'sampleColumns'>;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly now: () => number;
  readonly log: Log;
}

/** Only the statements that are due are run again. */
const profileCheckMs = 3_600_000;

/** Starts the background tasks of a long-running process. Returns a function that stops them. */
export function startBackgroundTasks(services: BackgroundTaskServices): () => Promise<void> {
  const { getConfig, getAgent, getModels, getPython, workspace, people, store, log } = services;
  const warmed = new WeakSet<Agent>();
  const profiledAt = new WeakMap<Agent, number>();
  const stopping = new AbortController();

  async function warmAgents(): Promise<void> {
    for (const name of Object.keys(getConfig().agents)) {
      // An unreachable datasource is already logged, and users see the error when they ask a question.
      const agent = await getAgent(name).catch(() => undefined);
      if (!agent || warmed.has(agent)) continue;
      warmed.add(agent);
      await Promise.all([agent.knowledge.warm(), getModels().has('sql') && getPython().available()]);
      await agent.catalog.warm(agent.getValueSampler(anonymousMember), stopping.signal);
    }
  }

  async function profileTables(): Promise<void> {
    for (const name of getModels().has('sql') ? Object.keys(getConfig().agents) : []) {
      const agent = await getAgent(name).catch(() => undefined);
      if (!agent || !mayReadValuesForModel({ agent })) continue;
      if (services.now() >= (profiledAt.get(agent) ?? 0) + profileCheckMs) {
        profiledAt.set(agent, services.now());
        const contextTokens = questionContextTokens(getConfig().models);
        await agent.catalog.profileAhead(await agent.getReader(anonymousMember), contextTokens, stopping.signal);
      }
      await agent.catalog.finishProfiles(stopping.signal);
    }
  }

  async function sampleColumns(): Promise<void> {
    // `warmAgents` meets the same errors, in opening the agent.
    for (const name of Object.keys(getConfig().agents))
      await workspace.sampleColumns(name, { maxMs: 60_000, signal: stopping.signal }).catch(() => {});
  }

  async function learnDataEnds(): Promise<void> {
    for (const name of Object.keys(getConfig().agents)) {
      const agent = await getAgent(name).catch(() => undefined);
      if (agent && !approvalHoldsBack(agent))
        await agent.dataEnds.refresh(calendarAt(services.now(), getConfig()), stopping.signal);
    }
  }

  const stops = [
    runPeriodically(10_000, people.refresh, log),
    runPeriodically(10_000, workspace.refreshSchemas, log),
    runPeriodically(10_000, sampleColumns, log),
    runPeriodically(10_000, warmAgents, log, 0),
    runPeriodically(10_000, profileTables, log),
    runPeriodically(10_000, learnDataEnds, log),
    runPeriodically(10 * 60_000, () => store.prune(getConfig().keep, stopping.signal), log, 10_000),
    runPeriodically(10 * 60_000, () => recordApiKeyOwners(services, stopping.signal), log, 10_000),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(stops.map((stop) => stop()));
  };
}
