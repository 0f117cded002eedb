import type { Person } from '../../../src/access/people/person.js';
import type { Language } from '../../../src/text/language.js';
import type { OperatorLogin } from '../operator-login.js';

export interface PlaygroundOptions {
  readonly login: OperatorLogin;
  /** Who a visitor can chat as; at least one, and the first is the default. */
  readonly roles: readonly PlaygroundRole[];
  /** At least one. */
  readonly agents: readonly string[];
  /** Questions to offer in an empty conversation. */
  readonly starters: (agent: string, personId: string, language: Language) => Promise<readonly string[]>;
  /** Epoch milliseconds. */
  readonly now: () => number;
}

interface PlaygroundRole {
  readonly label: string | Readonly<Record<Language, string>>;
  readonly person: Person;
}
