import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { anonymousMember } from '../../src/access/people/people.js';
import { signedIn } from '../adapters/web/console/visitor.js';
import { type ChatHarness, startChatHarness } from '../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../support/sample-project.js';
import { openShelf } from './shelf.js';

let harness: ChatHarness;
const agent = () => harness.service().runtime.workspace.agent('sales');
const member = (group: string) => ({ ...anonymousMember, groups: { [group]: { region: ['华东'] } } });
const [east, finance] = [member('regional'), member('finance')];
const sources = async (identity, question: string) =>
  (await (await agent()).getKnowledge(identity).recall(question)).map(({ source }) => source);

beforeAll(async () => {
  harness = await startChatHarness('slack', { agent: { access: sampleProjectGrants } });
  mkdirSync(join(harness.folder, 'notes/hr'), { recursive: true });
  harness.write('notes/pay.md', '# Bonus\n\nThe bonus is SECRET-7.');
  harness.write('notes/hr/layoffs.md', '# Layoffs\n\nIn March.');
  harness.write('notes/hr/terms.yaml', { terms: [{ names: ['holiday'], means: 'A day off.', who: 'everyone' }] });
  harness.configure({ agent: { knowledge: 'notes', knowledgeWho: { 'hr/': 'finance' } } });
  await harness.restart();
  return harness.close;
});

it('keeps knowledge with no who from the cards and prompts of people with fewer tables', async () => {
  const ask = (user, text: string) => harness.ask({ user, chat: harness.fake.directChat(user), text });
  harness.model.replies(sqlModelReply('SELECT name FROM products'));
  expect((await ask(harness.intern, 'What does bonus mean?')).text).not.toMatch(/SECRET|pay\.md/);
  expect(harness.model.calls).toHaveLength(1);
  expect(JSON.stringify(harness.model.calls)).not.toMatch(/SECRET|pay\.md/);
  expect((await ask(harness.east, 'What does bonus mean?')).text).toContain('SECRET-7');
});

it('follows the nearest who, and gives outsiders nothing', async () => {
  expect(await sources(finance, 'layoffs')).toEqual(['hr/layoffs.md › Layoffs']);
  expect(await sources(east, 'layoffs')).toEqual([]);
  expect(await sources(anonymousMember, 'holiday')).toEqual(['hr/terms.yaml › holiday']);
  expect(await sources({ ...finance, outsider: true }, 'holiday')).toEqual([]);
});

it('says who may read a passage for as long as its text stays the same', async () => {
  const { getKnowledge, canReadKnowledge } = await agent();
  const [{ reference }] = await getKnowledge(finance).recall('layoffs');
  expect([await canReadKnowledge(finance, reference), await canReadKnowledge(east, reference)]).toEqual([true, false]);
  harness.write('notes/hr/layoffs.md', '# Layoffs\n\nNone are planned.');
  expect(await canReadKnowledge(finance, reference)).toBe(false);
});

it('takes a who in the console, unless it is unknown, stale or set in a file', async () => {
  const boss = await signedIn(harness.service(), harness.boss);
  const save = (form) => boss.post('knowledge/who?agent=sales', form);
  expect((await save({ path: 'pay.md', who: 'finanse' })).text).toContain('Unknown group "finanse"');
  expect((await save({ path: 'hr', who: 'everyone' })).text).toContain('config file');
  expect((await save({ path: 'pay.md', who: 'finance' })).status).toBe(303);
  expect((await save({ path: 'pay.md', who: 'everyone' })).text).toContain('changed after you opened');
  expect([await sources(east, 'bonus'), await sources(finance, 'bonus')]).toEqual([[], ['pay.md › Bonus']]);

  await boss.post('knowledge/term?agent=sales', { names: 'Falcon', means: 'The merger.', termWho: 'finance' });
  expect(await sources(east, 'Falcon')).toEqual([]);
  expect((await boss.get('view-as?person=east@example.com')).text).toMatch(
    /may read holiday Knowledge withheld Falcon/,
  );
  const falcon = (await (await harness.service().runtime.workspace.agent('sales')).knowledge.list()).find(
    ({ name }) => name === 'Falcon',
  );
  await save({ name: 'Falcon', who: 'regional', revision: falcon?.revision });
  expect(await sources(east, 'Falcon')).toEqual(['Falcon']);
});

it('does not open a folder to more people when it is renamed', async () => {
  renameSync(join(harness.folder, 'notes/hr'), join(harness.folder, 'notes/people'));
  expect(await sources(east, 'layoffs')).toEqual([]);
});

it('does not let better passages that a person may not read push out theirs', async () => {
  const closed = Object.fromEntries([1, 2, 3, 4].map((n) => [`hr/${n}.md`, `# Refunds\n\nRefunds, refunds ${n}.`]));
  const files = { ...closed, 'open.md': '# Refunds\n\nThey take a week.' };
  const { knowledge } = await openShelf(files, { whoByPath: { hr: 'finance' } });
  const passages = await knowledge.readableWith((who) => !who).recall('refunds');
  expect(passages.map(({ source }) => source)).toEqual(['open.md › Refunds']);
});
