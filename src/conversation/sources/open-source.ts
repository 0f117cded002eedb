import type { PeopleService } from '../../access/people/people.js';
import { type Agent, agentNameOfKey } from '../../agent/agent.js';
import { mayUseAgent } from '../../agent/agent-config.js';
import { isTopicBlocked } from '../../agent/steps/screen-question.js';
import { ConfigError } from '../../base/config-file/diagnostic.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import type { AnswerRequest } from '../answer-request.js';
import type { BotChannels } from '../bot-channel.js';
import { filterOfferedAgents, findThreadAgent } from '../handlers/chat-binding.js';
import { openUpload } from '../handlers/on-upload.js';
import type { TurnContext } from '../turn-context.js';
import type { UploadAgents } from '../uploads.js';
import { chooseAgent } from './choose-agent.js';
import type { DryRunServices } from './dry-run.js';

export interface SourceServices extends DryRunServices {
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly uploads: UploadAgents;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly log: Log;
}

/** The agent that answers a request, with the other sources that it may read. Or else the agents to pick from. */
export async function openSource(
  services: SourceServices,
  context: TurnContext,
  ask: AnswerRequest,
  bound: readonly [string, ...string[]],
): Promise<{ agent: Agent } | { choices: readonly string[] }> {
  const { upload, start } = ask;
  const config = services.getConfig();
  const madeFor = context.turn.state?.request.agent ?? ask.madeFor;
  const usable = bound.filter((name) => config.agents[name] && mayUseAgent(context.identity, config.agents[name]));
  const opened = new Map(
    await Promise.all(
      (upload || usable.length > 1 ? usable : []).map(async (name) => [name, await tryToOpen(services, name)] as const),
    ),
  );

  async function listChoices(): Promise<readonly string[]> {
    if (madeFor) return bound.filter((name) => name === agentNameOfKey(madeFor));
    if (upload) return [bound[0]];
    const offered = filterOfferedAgents(bound, config, context);
    if (offered.length === 0) throw new Problem('no_access');
    if (offered.length === 1) return offered;
    // It goes on from the thread's last query.
    if (start.interpretation) return offered.filter((name) => name === findThreadAgent(ask.threadContext));
    return chooseAgent(services, context, ask, opened);
  }
  const choices = await listChoices();
  const [name] = choices;
  if (!name) throw new Problem('chat_rebound');
  if (choices.length > 1) return { choices };

  const chatAgent = await services.getAgent(name);
  const agent = upload ? (await openUpload(services, context, upload, chatAgent)).agent : chatAgent;
  if (madeFor && madeFor !== agent.key) throw new Problem('chat_rebound');
  const others = [...opened.values()].filter(
    (other): other is Agent =>
      other !== undefined && other.key !== agent.key && !isTopicBlocked(start.request.question, other.config),
  );
  return {
    agent: others.length > 0 ? { ...agent, otherSources: new Map(others.map((other) => [other.name, other])) } : agent,
  };
}

/** A database that is down must not stop the answers of the chat's other agents. */
async function tryToOpen({ getAgent, log }: SourceServices, name: string): Promise<Agent | undefined> {
  try {
    return await getAgent(name);
  } catch (error) {
    if (!(error instanceof Problem || error instanceof ConfigError)) throw error;
    log.warn({ err: error, agent: name }, 'One of the agents of a chat cannot be opened');
    return undefined;
  }
}
