import { packagePath } from '../../src/base/package-path.js';
import { startChatHarness } from '../support/chat-harness.js';
import { sampleProjectGrants } from '../support/sample-project.js';

/** A store as a release left it: SQLite's own account of its tables, and every row. */
export interface Fixture {
  readonly madeAt: number;
  /** The request that finance has yet to confirm. */
  readonly pending: string;
  readonly schema: readonly string[];
  readonly rows: Record<string, Record<string, unknown>[]>;
}

export const fixturePath = (format: number) => packagePath('test', 'store', 'fixtures', `format-${format}.json`);
export const caller = { via: 'cli', agent: 'sales', as: 'finance@example.com' } as const;

/** The fake numbers people and chats as they come, so they have the same ids whenever this is run. */
export async function fixtureOffice() {
  const agent = { access: sampleProjectGrants, approval: { when: ['sensitive'] } };
  const harness = await startChatHarness('feishu', { agent, bot: { agent: undefined } });
  const { fake, finance, boss } = harness;
  return { ...harness, group: fake.addChat({ members: [finance, boss] }) };
}

/** Every plain value and empty list in some JSON, whatever its key and place. */
export function valuesIn(json: unknown): string[] {
  if (typeof json !== 'object' || json === null || (Array.isArray(json) && json.length === 0))
    return [JSON.stringify(json)];
  return Object.values(json).flatMap(valuesIn).sort();
}
