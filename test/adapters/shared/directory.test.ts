import { describe, expect, it } from 'vitest';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { botOnFake } from './bot-on-fake.js';

describe.each(chatFakes)('the directory of $platform', ({ startFake }) => {
  async function start(paced = false) {
    const bot = await botOnFake(startFake, { started: false, paced });
    return { ...bot, directory: bot.adapter.directory };
  }

  it('knows a person with their groups, departments and parent departments', async () => {
    const { fake, directory } = await start();
    const above = [fake.department('east', 'sales'), fake.department('sales', 'company'), fake.department('company')];
    fake.addUser({ groups: ['legal'], departments: ['west'] });
    const ben = fake.addUser({ name: 'Ben', email: 'Ben@Example.com', groups: ['finance'], departments: ['east'] });
    const person = await directory.person(ben.id);
    expect(person).toMatchObject({ id: ben.id, name: 'Ben', email: 'ben@example.com', outsider: false });
    const named = person.memberOf.filter((item) => item !== 'feishu:department:0');
    expect(named.toSorted()).toEqual([...above, fake.group('finance')].toSorted());
  });

  it.each(['guest', 'outsider', 'deactivated'])('gives one who is %s no standing, address or group', async (kind) => {
    const { fake, directory } = await start();
    const user = fake.addUser({ [kind]: true, email: 'boss@example.com', groups: ['finance'] });
    const person = await directory.person(user.id);
    expect([person.outsider, person.email, person.memberOf]).toEqual([true, undefined, []]);
    expect(await directory.resolveReference('boss@example.com')).toEqual([]);
  });

  it('rejects when any part of a look-up fails', async () => {
    const { fake, directory, ana, chat } = await start();
    const failing = (part: RegExp) => fake.chaos((_operation, name) => (part.test(name) ? '500' : undefined));
    for (const part of [/members$/, /chats\/\*$|conversations.info/]) {
      failing(part);
      await expect(directory.chat(chat.id)).rejects.toThrow('HTTP 500');
    }
    for (const part of [/group/, /users\/\*|users.info/]) {
      failing(part);
      await expect(directory.person(ana.id)).rejects.toThrow('HTTP 500');
    }
    await expect(directory.person('ana@example.com')).rejects.toThrow('is not a');
  });

  it('says who can read a chat', async () => {
    const { fake, directory, ana, chat } = await start();
    const read = (more: object) => directory.chat(fake.addChat({ members: [ana], ...more }).id);
    expect(await directory.chat(chat.id)).toEqual({ members: [ana.id], hasOutsiders: false, open: false });
    expect(await read({ open: true })).toMatchObject({ hasOutsiders: false, open: true });
    expect(await read({ external: true })).toMatchObject({ hasOutsiders: true });
    for (const other of [fake.addUser({ guest: true }), fake.addUser({ outsider: true })]) {
      expect(await read({ members: [ana, other] })).toEqual({
        members: [ana.id, other.id],
        hasOutsiders: true,
        open: false,
      });
    }
  });

  it('reads a chat of 500 in a few calls, within the real limits, and finds the one guest', async () => {
    const { fake, directory, count } = await start(true);
    const members = Array.from({ length: 500 }, () => fake.addUser());
    const chat = fake.addChat({ members });
    expect(await directory.chat(chat.id)).toEqual({
      members: members.map(({ id }) => id),
      hasOutsiders: false,
      open: false,
    });
    expect(count('lookup')).toBeLessThan(10);
    chat.members.push(fake.addUser({ guest: true }));
    expect((await directory.chat(chat.id)).hasOutsiders).toBe(true);
    chat.members.push(...Array.from({ length: 200 }, () => fake.addUser({ outsider: true })));
    expect((await directory.chat(chat.id)).members).toHaveLength(701);
    expect(count('lookup')).toBeLessThan(30);
    expect(fake.overLimit()).toBe(0);
  });

  it('finds the people behind an address, a group and a department with its children', async () => {
    const { fake, directory, ana } = await start();
    fake.department('east', 'sales');
    fake.department('shanghai', 'east');
    const reps = Array.from({ length: 120 }, () => fake.addUser({ departments: ['shanghai'], groups: ['reps'] }).id);
    const head = fake.addUser({ departments: ['sales'] });
    expect(await directory.resolveReference('ana@example.com')).toEqual([ana.id]);
    expect(await directory.resolveReference(ana.id)).toEqual([ana.id]);
    expect(await directory.resolveReference(fake.group('reps'))).toEqual(reps);
    expect((await directory.resolveReference(fake.department('sales'))).toSorted()).toEqual(
      [...reps, head.id].toSorted(),
    );
    for (const unknown of ['nobody@example.com', 'teams:group:1', 'everyone']) {
      expect(await directory.resolveReference(unknown)).toEqual([]);
    }
  });
});
