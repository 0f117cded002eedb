import { beforeAll, describe, expect, it } from 'vitest';
import { anonymousMember } from '../../src/access/people/people.js';
import { type ChatHarness, startChatHarness } from '../support/chat-harness.js';
import { testEngines } from '../support/databases.js';
import { sampleProjectModel, sqlModelReply } from '../support/sample-project.js';

const total = (where: string) => `SELECT sum(amount) AS total FROM orders WHERE ${where}`;
const shown = {
  'What did Acme buy?': total('customer_id = 1'),
  'How big are rush orders?': total("note = 'rush' AND region = '华东' AND ordered_on >= '2025-01-01'"),
  'Who came back?': 'SELECT customer_id FROM orders GROUP BY customer_id HAVING count(id) >= 2',
};
const hidden = {
  'What did the takeover target buy?': total('customer_id = 3'),
  'What did both buy?': total('customer_id IN (1, 3)'),
  'What about the rest?': total("note <> 'SECRET-south-note'"),
  'What did Acme give away?': total("customer_id = 1 AND note = 'gift'"),
  'By pattern?': total("note LIKE 'SECRET%'"),
  'By range?': total('customer_id BETWEEN 3 AND 3'),
  'With a remark?': `${total('amount > 1')} -- SECRET`,
  'Is Secretcorp our largest buyer?': 'SELECT max(amount) AS most FROM orders',
};
const semantic = {
  ...sampleProjectModel,
  dimensions: {
    ...sampleProjectModel.dimensions,
    buyer: { names: ['buyer code'], table: 'orders', sql: 'customer_id', values: { 1: ['Anvil'], 3: ['Falcon'] } },
  },
  terms: [
    { names: ['key account'], means: 'Secretcorp.' },
    { names: ['old friend'], means: 'Acme.' },
    { names: ['weak market'], means: 'The South.' },
  ],
  examples: Object.entries({ ...shown, ...hidden }).map(([question, sql]) => ({ question, sql })),
};
const access = [
  { who: 'regional', tables: ['orders', 'customers'], rows: { orders: 'region = :region', customers: 'id < 3' } },
  { who: 'finance', tables: '*' },
];
const moreSql = `INSERT INTO customers VALUES (3, 'Secretcorp', '10055550003', 'x');
  INSERT INTO orders VALUES (6, 3, '华南', 'late', 7, '2025-05-21');`;

describe.each(testEngines.filter(({ missing }) => !missing).map(({ name }) => name))(
  'definitions that name rows, on %s',
  (engine) => {
    let harness: ChatHarness;
    const ask = (user, text: string) => harness.ask({ user, chat: harness.fake.directChat(user), text });
    async function modelOf(group: string) {
      const agent = await harness.service().runtime.workspace.agent('sales');
      return (await agent.getReader({ ...anonymousMember, groups: { [group]: { region: ['华东'] } } })).model;
    }
    beforeAll(async () => {
      harness = await startChatHarness('slack', { engine, semantic, moreSql, agent: { access } });
      return harness.close;
    });

    it('are kept only for people who can see those rows', async () => {
      const keptIn = ({ examples, terms, dimensions }) => [
        examples.map(({ question }) => question),
        terms.map(({ names }) => names[0]),
        dimensions.flatMap(({ values }) => Object.values(values).flat()),
      ];
      // A slow look-up hides its definitions until it has finished.
      await expect
        .poll(() => modelOf('regional').then(keptIn), { timeout: 60_000 })
        .toEqual([Object.keys(shown), ['old friend'], ['East', 'Anvil']]);
      expect(await modelOf('regional')).toBe(await modelOf('regional'));
      expect(await modelOf('finance')).toMatchObject({ examples: semantic.examples, terms: semantic.terms });
    });

    it('stay out of suggestions and prompts', async () => {
      harness.model.replies(sqlModelReply('SELECT count(*) AS n FROM orders'));
      const cards = [await ask(harness.east, 'help'), await ask(harness.east, 'What did the largest key account buy?')];
      expect(harness.model.calls).toHaveLength(1);
      expect(JSON.stringify([cards.map(({ text }) => text), harness.model.calls])).not.toMatch(
        /secret|takeover|华南|Falcon/i,
      );
    });

    it.each(['revenue in South', 'Roughly how well is Falcon doing?'])(
      'give no value and no number for "%s"',
      async (text) => {
        const card = await ask(harness.east, text);
        expect(card.text).toContain('do not have access');
        expect(card.text).not.toMatch(/华南|600/);
      },
    );

    it('still answer those who can see them', async () => {
      expect((await ask(harness.east, 'revenue in East')).text).toContain('600.6');
      expect((await ask(harness.finance, 'revenue in South')).text).toContain('6,007');
    });

    it('are hidden when the database cannot be asked', async () => {
      const agent = await harness.service().runtime.workspace.agent('sales');
      const identity = { ...anonymousMember, groups: { regional: { region: ['华南'] } } };
      const sampler = agent.getValueSampler(identity);
      const failing = { ...sampler, read: () => sampler.read('SELECT missing FROM orders') };
      const everything = agent.getValueSampler({ ...anonymousMember, groups: { finance: {} } });
      const model = await agent.catalog.filterDefinitions(sampler.model, failing, () => everything);
      expect(model.dimensions.flatMap(({ values }) => Object.keys(values))).toEqual([]);
      expect(model.examples.map(({ question }) => question)).not.toContain('What did Acme buy?');
    });
  },
);
