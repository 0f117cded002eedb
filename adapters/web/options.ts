import type { Person } from '../../src/access/person.js';
import type { Language } from '../../src/language.js';
import type { Login } from './login.js';

export interface PlaygroundOptions {
  readonly login: Login;
  /** Who a visitor can chat as; at least one, and the first is the default. */
  readonly roles: readonly Role[];
  /** At least one. */
  readonly agents: readonly string[];
  /** Questions to offer in an empty conversation. */
  readonly starters: (agent: string, personId: string, language: Language) => Promise<readonly string[]>;
  /** Epoch milliseconds. */
  readonly now: () => number;
}

export interface Role {
  readonly label: string | Readonly<Record<Language, string>>;
  readonly person: Person;
}
