import type { PeopleService } from '../access/people/people.js';
import type { Identity } from '../access/people/person.js';
import type { Agent } from '../agent/agent.js';
import type { ResultTables } from '../agent/sources/result-tables.js';
import type { ToolServers } from '../agent/tools/tool-servers.js';
import type { PythonService } from '../analysis/python-service.js';
import type { Log } from '../base/log.js';
import type { Models } from '../llm/models.js';
import type { PromptRenderer } from '../llm/prompt-renderer.js';
import type { AnswerQuestion } from './answer-request.js';
import type { BotChannels } from './bot-channel.js';
import type { ConversationConfig } from './conversation-config.js';
import type { ConversationStore } from './conversation-store.js';
import type { UploadAgents } from './uploads.js';

/** The admin console, or the web chat and the full answers. */
export type SignInPurpose = 'console' | 'web';

/**
 * All that working on a turn needs. Only the code that dispatches turns takes this type. Any other function declares the
 * services that it uses, under the same names.
 */
export interface Services {
  /** The config can change while the process runs. */
  readonly getConfig: () => ConversationConfig;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly getModels: () => Models;
  readonly getPython: () => PythonService;
  readonly resultTables: ResultTables;
  readonly toolServers: ToolServers;
  readonly uploads: UploadAgents;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly prompts: PromptRenderer;
  readonly channels: BotChannels;
  /** A link that signs the person in, once. */
  readonly createSignInLink: (person: Identity & { readonly bot: string }, purpose: SignInPurpose) => Promise<string>;
  readonly hasLeftCompany: (email: string) => Promise<boolean>;
  /** Tells workers that a thread has a new turn. */
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
}

/** For the handlers that only choose which other handler gets a message or a click. */
export interface HandlerServices extends Services {
  readonly answerQuestion: AnswerQuestion;
}
