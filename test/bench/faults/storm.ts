import { setTimeout as sleep } from 'node:timers/promises';
import type { ConversationPayloads } from '../../../src/conversation/conversation-store.js';
import { openStore } from '../../../src/store/store.js';
import { type ChatFake, type FakeMessage, isFinal, type Said } from '../../fakes/chat-fakes.js';
import { echo, echoed, inParallel, until, watch } from './chats.js';
import { deploy } from './deployment.js';
import { wreakHavoc } from './havoc.js';

export interface Storm {
  readonly questions: number;
  readonly workers: number;
  /** With none, nothing is broken at all. */
  readonly kills: number;
  readonly seed: number;
  readonly paced?: boolean;
}

interface Conversation {
  /** What the answer to each of its questions shows. */
  readonly marks: readonly RegExp[];
  readonly approval: boolean;
  cards(): FakeMessage[];
}

const patienceMs = 300_000;
const direct = [
  ['revenue by region', /South/],
  ['list price by product', /list price/i],
] as const;

/** Conversations on both platforms while things break. They are judged only by what the platforms show. */
export async function storm({ questions, workers, kills, seed, paced }: Storm) {
  const random = seeded(seed);
  const deployment = await deploy({ workers, paced, modelTimeout: '5s' });
  const store = await openStore<ConversationPayloads>(deployment.storeUrl, Date.now);
  const sides = deployment.fakes.map((fake) => {
    approveEverything(fake);
    return { fake, cardsIn: watch(fake), groups: Array.from({ length: 10 }, () => fake.addChat()) };
  });
  const conversations: Conversation[] = [];
  const count = { asked: 0, redelivered: 0, ended: 0 };
  // Four conversations of four questions, and one that needs approval.
  const sizes: number[] = [];
  for (let left = questions; left > 0; left -= sizes.at(-1) ?? 0)
    sizes.push(Math.min(left, sizes.length % 5 === 4 ? 1 : 4));

  async function converse(index: number) {
    const { fake, cardsIn, groups } = sides[index % 2];
    const approval = index % 5 === 4;
    const user = fake.addUser();
    const chat = !approval && random() < 0.5 ? groups[Math.floor(random() * groups.length)] : undefined;
    const marks: RegExp[] = [];
    let first: Said | undefined;
    const again: Promise<unknown>[] = [];
    for (let position = 0; position < sizes[index]; position++) {
      const word = `q${count.asked++}`;
      const [text, mark] = (!approval && random() < 0.5 && direct[position]) || [
        `${approval ? 'phone' : 'echo'} ${word}`,
        echoed(word),
      ];
      const said = await fake.say({ user, chat, text, replyTo: chat && first });
      first ??= said;
      marks.push(mark);
      if (random() < 0.1 && ++count.redelivered)
        again.push(sleep(2000 * random()).then(() => fake.redeliver(said).catch(() => {})));
    }
    const conversation = { marks, approval, cards: () => cardsIn((chat ? first?.id : first?.chatId) ?? '') };
    conversations.push(conversation);
    await Promise.all([...again, until(() => judge(conversation).lost === 0, patienceMs)]);
    count.ended++;
  }

  try {
    const began = performance.now();
    deployment.model.otherwise(echo);
    const havoc =
      kills > 0 && wreakHavoc(deployment, workers, kills, seeded(seed + 1), () => count.ended / sizes.length);
    await inParallel(sizes.length, Math.min(60, Math.ceil(sizes.length / 2)), converse).finally(() => {
      count.ended = sizes.length;
    });
    const faults = await havoc;
    // A second card could still be on its way.
    await until(async () => (await store.turns.backlog()) === 0, patienceMs);
    const total = (key: 'lost' | 'twice' | 'outOfOrder') =>
      conversations.reduce((sum, each) => sum + judge(each)[key], 0);
    const otherCards: Record<string, number> = {};
    for (const text of conversations.flatMap((each) => judge(each).otherCards))
      otherCards[text] = (otherCards[text] ?? 0) + 1;
    const resumed = (await store.audit.search({ limit: questions * 10 })).filter(({ action }) => action === 'resume');
    return {
      questions: count.asked,
      redelivered: count.redelivered,
      lost: total('lost'),
      ...(total('lost') > 0 && {
        lostIn: conversations
          .filter((each) => judge(each).lost)
          .slice(0, 5)
          .map(({ marks, cards }) => `${marks}: ${cards().map(({ text }) => text.slice(0, 80))}`),
      }),
      answeredTwice: total('twice'),
      outOfOrder: total('outOfOrder'),
      approvalsRun: resumed.length,
      approvalsRunTwice: resumed.length - new Set(resumed.map(({ about }) => about)).size,
      otherCards,
      crashes: deployment.crashes,
      ...faults,
      ...(paced && { callsOverLimit: deployment.fakes.map((fake) => fake.overLimit()) }),
      seconds: Math.round((performance.now() - began) / 1000),
      logged: Object.fromEntries(deployment.logged),
    };
  } catch (cause) {
    throw new Error(`The run broke off.\n${[...deployment.crashes, ...deployment.logged].join('\n')}`, { cause });
  } finally {
    await store.close();
    await deployment.close();
  }
}

/** A final card that shows no question's mark is an apology or a note of a private answer, and stands for the question in its place. */
function judge({ marks, approval, cards }: Conversation) {
  const all = cards();
  const request =
    approval &&
    all.some(({ history }) => history.some(({ buttons }) => buttons.some(({ label }) => label === 'Cancel')));
  const [shown, finals] = [all.slice(request ? 1 : 0), all.slice(request ? 1 : 0).filter(isFinal)];
  const answered = finals.map(({ text }) => marks.findIndex((mark) => mark.test(text)));
  const known = answered.filter((position) => position >= 0);
  const endedAt = finals.map(({ history }) => history.find((state) => isFinal(state as FakeMessage))?.at ?? 0);
  return {
    lost: Math.max(0, marks.length - finals.length),
    twice: Math.max(shown.length - marks.length, known.length - new Set(known).size),
    outOfOrder: answered.filter((position, at) => (position >= 0 && position !== at) || endedAt[at] < endedAt[at - 1])
      .length,
    otherCards: finals.filter((_card, at) => answered[at] < 0).map(({ text }) => text.slice(0, 40)),
  };
}

/** Two approvers each press Approve twice, and again if the platform says that a press failed. */
function approveEverything(fake: ChatFake) {
  const approvers = ['boss', 'deputy'].map((name) => fake.addUser({ name, email: `${name}@example.com` }));
  fake.onMessage(async (message) => {
    const user = approvers.find((each) => fake.directChat(each).id === message.chatId);
    const value = message.buttons.find(({ label }) => label === 'Approve')?.value;
    if (!user || !value) return;
    const press = () => fake.click({ user, message, value }).then(Boolean, () => sleep(2000, false));
    await Promise.all([until(press, patienceMs), until(press, patienceMs)]);
  });
}

/** Park and Miller's generator. */
function seeded(seed: number) {
  let state = seed * 7919;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
