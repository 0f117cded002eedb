import type { FastifyRequest } from 'fastify';
import type { Person } from '../../../src/access/people/person.js';
import type { Store } from '../../../src/store/store.js';
import type { Language } from '../../../src/text/language.js';
import type { OperatorLogin } from '../operator-login.js';

export interface PlaygroundOptions {
  readonly login: OperatorLogin;
  readonly store: Store;
  /** What the operator gets: the sample roles, and every agent of the playground. */
  readonly operator: ChatViewer;
  /** The employee who is signed in, if any. */
  readonly authenticateEmployee: (request: FastifyRequest) => Promise<ChatViewer | undefined>;
  /** Rejects unless a bot's directory knows this person id. */
  readonly findEmployee: (personId: string) => Promise<{ person: Person; bot: string; agents: readonly string[] }>;
  /** Questions to offer in an empty conversation. */
  readonly starters: (agent: string, personId: string, language: Language) => Promise<readonly string[]>;
  /** How long a file is kept. */
  readonly keepFilesMs: () => number;
  /** Epoch milliseconds. */
  readonly now: () => number;
}

/** Whoever has the page open. */
export interface ChatViewer {
  /** Who they can chat as; at least one, and the first is the default. An employee has only themselves. */
  readonly roles: readonly PlaygroundRole[];
  readonly agents: readonly string[];
  /** Set for an employee: the bot that signed them in, whose own agents they may ask. */
  readonly bot?: string;
}

interface PlaygroundRole {
  readonly label: string | Readonly<Record<Language, string>>;
  readonly person: Person;
}
