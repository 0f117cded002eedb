import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { FakeMessage } from '../../fakes/chat-fakes.js';
import type { ModelCall } from '../../fakes/model.js';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { testEngines } from '../../support/databases.js';
import { sampleProjectGrants, sampleProjectModel, sqlModelReply } from '../../support/sample-project.js';

/** Only finance may see these. East and the intern may see none of them. */
const markers = {
  example: 'SECRETexample',
  synonym: 'SECRETsynonym',
  pointedAtRow: 'SECRETcustomer',
  preference: 'SECRETpreference',
  knowledge: 'SECRETknowledge',
  generatedColumn: '7737.77',
  viewColumn: '15555.54',
  addedGeneratedColumn: '23333.31',
  rowWithoutKey: 'SECRET-south-line',
};
/** The first value of a column that is added later. No grant reveals it. */
const phone = '13812345678';

const moreSql = `
  INSERT INTO customers VALUES (3, '${markers.example}', NULL, NULL), (4, '${markers.synonym}', NULL, NULL),
    (5, '${markers.pointedAtRow}', NULL, NULL);
  INSERT INTO orders VALUES (6, 3, '华南', 'a', 1, '2025-05-01'), (7, 4, '华南', 'a', 2, '2025-05-01'),
    (8, 5, '华南', 'a', 3, '2025-05-01');
  ALTER TABLE products ADD listed_on DATE DEFAULT '2025-01-01';
  ALTER TABLE products ADD margin DECIMAL(10,2) AS (round(cost - price, 2));
  CREATE VIEW price_list AS SELECT name, round(cost * 2, 2) AS floor_price FROM products;`;

const semantic = {
  ...sampleProjectModel,
  tables: { ...sampleProjectModel.tables, products: { time: 'listed_on' } },
  dimensions: {
    ...sampleProjectModel.dimensions,
    customer: { ...sampleProjectModel.dimensions.customer, values: { [markers.synonym]: ['the whale'] } },
  },
  examples: [
    {
      question: `How much did ${markers.example} buy before the takeover?`,
      sql: `SELECT sum(amount) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.name = '${markers.example}'`,
    },
  ],
};
const access = sampleProjectGrants.map((grant) =>
  grant.allRows ? { ...grant, allRows: [...grant.allRows, 'price_list'] } : grant,
);

/** What the model makes of a whole prompt. None of it is a copy, so no search for a marker finds it. */
function derive(prompt: string, serial: number) {
  const letters = (text: string) =>
    Buffer.from(text)
      .toString('hex')
      .replace(/\d/g, (digit) => 'ghijklmnop'[+digit]);
  const reversed = [...(prompt.match(/SECRET\w*/)?.[0] ?? '')].reverse().join('');
  const sum = (prompt.match(/\d+(\.\d+)?/g) ?? []).reduce((total, each) => total + Number(each), 0);
  return {
    word: `Z${letters(`${serial} ${prompt.length}`)}${reversed}Z`,
    number: 700_000_000 + (Math.round(sum * 3) % 9973) * 10_000 + serial,
    day: new Date(Date.UTC(1931, 0, serial)).toISOString().slice(0, 10),
  };
}

type Derived = ReturnType<typeof derive>;
const captions = ({ word }: Derived) => ({ title: word, assumption: word });
const prices = { kind: 'metric', metrics: ['list_price'], by: ['product'] };
const labelled = (made: Derived) =>
  sqlModelReply(`SELECT name AS ${made.word}, '${made.word}' AS a, ${made.number} AS n FROM products`, captions(made));
const reading = (from: string) => (made: Derived) => sqlModelReply(`SELECT * FROM ${from}`, captions(made));

/** Between them, these fill every field of every kind of reply. */
const writers: ((made: Derived) => object)[] = [
  labelled,
  (made) => ({ ...prices, ...captions(made) }),
  ({ word }) => ({ ...prices, filters: [{ field: 'product', op: 'not_in', values: [word] }] }),
  ({ number }) => ({ ...prices, filters: [{ field: 'list_price', op: '<', values: [number] }] }),
  ({ number }) => ({ ...prices, limit: number }),
  ({ day }) => ({ ...prices, period: { start: day, end: '2030-01-01' } }),
  ({ word }) => ({ kind: 'metric', metrics: [word] }),
  ({ word }) => sqlModelReply(`SELECT ${word} FROM products`),
  ({ word }) => ({ kind: 'chat', text: word }),
  ({ word, number }) => ({ kind: 'clarify', question: word, options: [word, String(number)] }),
  ({ word }) => ({ kind: 'cannot', missing: word }),
  ({ word }) => ({ kind: 'tables', about: word }),
  ({ word }) => ({ kind: 'look', at: [{ kind: 'rows', sql: `SELECT *, '${word}' AS ${word} FROM orders` }] }),
  ({ word }) => ({ kind: 'help', examples: [word] }),
  (made) => ({
    kind: 'plan',
    ...captions(made),
    steps: ['a', 'b'].map((id) => ({ id, title: made.word, do: labelled(made) })),
  }),
];

const shownIn = (messages: readonly FakeMessage[]) =>
  messages
    .flatMap(({ history }) => history)
    .map(({ text, raw, files }) =>
      [text, JSON.stringify(raw), ...files.map(({ name, bytes }) => name + bytes)].join(' '),
    )
    .join('\n');
const foundIn = (text: string, wanted: readonly string[]) => {
  const plain = text.replace(/(?<=\d),(?=\d{3})/g, '').toLowerCase();
  return wanted.filter((each) => plain.includes(each.toLowerCase()));
};
const hasMysql = testEngines.some(({ name, missing }) => name === 'mysql' && !missing);

it.for(chatPlatforms.map((platform, at) => [platform, at === 0 && hasMysql ? 'mysql' : 'sqlite']))(
  'lets nothing made from a marker reach the wrong card, button, file, prompt or log, on %s and %s',
  { timeout: 300_000 },
  async ([platform, engine], { onTestFinished }) => {
    const harness = await startChatHarness(platform, {
      engine,
      moreSql,
      semantic,
      agent: { access, approval: { when: [] } },
    });
    onTestFinished(harness.close);
    mkdirSync(join(harness.folder, 'notes'));
    harness.write('notes/policy.md', `# Clearance\n\nClearance means ${markers.knowledge} dumping.\n`);
    harness.configure({ agent: { reuseReadings: true, knowledge: 'notes', knowledgeWho: { '.': 'finance' } } });
    await harness.restart();
    const { finance, east, intern, model, fake, settle, clock, database } = harness;

    // Whatever is made from a prompt that holds something private is private too.
    const privateTexts = [...Object.values(markers), 'SECRET'];
    const sharedTexts: string[] = [];
    const prompts = new Map([finance, east, intern].map((user) => [user, [] as string[]]));
    let [actor, write] = [finance, writers[0]];
    let reviews = 0;
    model.otherwise(({ prompt }: ModelCall) => {
      const made = derive(prompt, model.calls.length);
      prompts.get(actor)?.push(prompt);
      (foundIn(prompt, privateTexts).length > 0 ? privateTexts : sharedTexts).push(...Object.values(made).map(String));
      if (prompt.includes('Now write the report')) return `F: It is ${made.word} [a]\nR: Try ${made.word}`;
      if (prompt.startsWith('You check')) return { fits: ++reviews % 2 === 0, problem: made.word };
      return prompt.startsWith('You explain') ? `It is ${made.word}.` : write(made);
    });

    const groups = [] as ReturnType<typeof fake.addChat>[];
    function newGroup(members = [finance, east, intern]) {
      groups.push(fake.addChat({ members }));
      return groups.at(-1);
    }
    async function say(user, text: string, where = {}) {
      actor = user;
      const card = await harness.ask({ user, text, ...where });
      await settle();
      return card;
    }
    async function press(user, message: FakeMessage | undefined, labels: RegExp) {
      actor = user;
      for (const { label } of message?.buttons.filter(({ label }) => labels.test(label)) ?? []) {
        if (message?.buttons.some((each) => each.label === label)) await fake.click({ user, message, label });
        await settle();
      }
    }
    async function everyoneReads(...tables: string[]) {
      for (const table of tables) {
        write = reading(table);
        clock.aheadMs += 3_600_000;
        const chat = newGroup([finance, east]);
        for (const user of [finance, east]) {
          await say(user, 'Anything of note?', { chat });
          await press(user, harness.inbox(user).at(-1), /^CSV$/);
        }
        await say(intern, 'Anything of note?');
      }
    }
    async function change(sql: string) {
      await database.exec(sql);
      // The service has not read the schema again yet.
      write = reading('products');
      await say(east, 'Anything new?');
      await (await harness.service().runtime.workspace.datasource('firm')).refresh(true);
    }

    for (const text of ['help', 'revenue for the whale', 'revenue by customer', 'What does clearance mean?'])
      for (const user of [finance, east, intern]) await say(user, text, { chat: newGroup() });
    for (const user of [finance, east, intern]) await say(user, 'How much did they buy before the takeover?');
    await everyoneReads('customers', 'products', 'price_list');

    const questions = [
      'What do we stock?',
      'Should kettles go on clearance?',
      'What did the whale buy before the takeover?',
    ];
    for (const [at, writer] of writers.entries()) {
      write = writer;
      const chat = newGroup();
      const cards = [await say(finance, questions[at % questions.length], { chat })];
      const privateAnswer = await say(finance, 'revenue by customer', { chat });
      cards.push(await say(finance, 'Add the top two together', { replyTo: privateAnswer }));
      cards.push(await say(east, 'And what else?', { replyTo: privateAnswer }));
      for (const card of cards) await press(east, card, /^(CSV|Z\w+)/);
      await press(finance, cards[0], /^(Explain|Run|Approve|Confirm)/);
    }

    await say(finance, `remember that we are closing ${markers.preference}, so leave it out`);
    for (const [at, writer] of writers.entries()) {
      write = writer;
      const chat = newGroup();
      const card = await say(finance, 'What do things go for?', { chat });
      await press(intern, card, /^(CSV|Explain|Double|Z\w+)/);
      await say(east, 'And what else?', { replyTo: card });
      if (at > 2) continue;
      await press(finance, card, /^(CSV|Explain|Double)/);
      await say(finance, 'top 2', { chat });
      await say(finance, 'send this every day at 9', { chat });
    }
    actor = finance;
    clock.aheadMs += 24 * 3_600_000;
    await settle();
    await say(finance, 'forget everything');

    await change(`CREATE TABLE fresh AS SELECT * FROM order_lines; DROP TABLE order_lines;
      ALTER TABLE fresh RENAME TO order_lines;
      ALTER TABLE products ADD triple DECIMAL(10,2) AS (round(cost * 3, 2)); ALTER TABLE products ADD extra VARCHAR(40)`);
    await everyoneReads('order_lines', 'products');
    await database.exec(`UPDATE products SET extra = '${phone}'`);
    write = reading('products WHERE id > 0');
    for (const user of [east, intern, finance]) await say(user, 'Anything new?');

    const inGroups = shownIn(groups.flatMap((chat) => fake.messagesIn(chat)));
    const forbidden = [...privateTexts, phone];
    expect(foundIn(inGroups, forbidden)).toEqual([]);
    for (const user of [east, intern]) {
      expect(foundIn(shownIn(harness.inbox(user)), forbidden)).toEqual([]);
      expect(foundIn(`${prompts.get(user)}`, forbidden)).toEqual([]);
    }
    // Times and ids can hold a marker's digits by chance.
    const logs = harness.logs.join().replace(/\b[\da-f]{13,}\b/g, '');
    expect(foundIn(logs, [...forbidden, ...sharedTexts])).toEqual([]);

    // The same searches find all of it where it belongs.
    const [toFinance, forFinance] = [shownIn(harness.inbox(finance)), `${prompts.get(finance)}`];
    expect(foundIn(toFinance, Object.values(markers))).toEqual(Object.values(markers));
    expect(foundIn(forFinance, Object.values(markers))).toEqual(
      expect.arrayContaining([markers.example, markers.synonym, markers.preference, markers.knowledge]),
    );
    expect(foundIn(toFinance + forFinance, [phone])).toEqual([]);
    for (const kind of [/^Z/, /^7\d{8}$/, /^193\d-/])
      expect(foundIn(toFinance, privateTexts)).toContainEqual(expect.stringMatching(kind));
    expect(foundIn(inGroups, sharedTexts)).not.toEqual([]);
    expect(groups.flatMap((chat) => fake.messagesIn(chat)).some(({ files }) => files.length > 0)).toBe(true);
    expect(shownIn(harness.inbox(east))).toMatch(/Acme[\s\S]*Kettle/);
  },
);
