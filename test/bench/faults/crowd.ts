import { setTimeout as sleep } from 'node:timers/promises';
import { isFinal } from '../../fakes/chat-fakes.js';
import { echo, echoed, inParallel, percentile, until, watch } from './chats.js';
import { deploy } from './deployment.js';

/** So many threads are opened, evenly over `overMs`, and none is answered until all are. */
export async function crowd({ threads, overMs, workers }: { threads: number; overMs: number; workers: number }) {
  const deployment = await deploy({ workers });
  const { fakes, model } = deployment;
  const cardsIn = fakes.map(watch);
  async function open(index: number) {
    const fake = fakes[index % 2];
    const said = await fake.say({ user: fake.addUser(), text: `echo q${index}` });
    const cards = () => cardsIn[index % 2](said.chatId);
    const answered = () => cards().length === 1 && echoed(`q${index}`).test(cards()[0].text);
    return { ackMs: performance.now() - said.at, tries: said.tries, answered };
  }
  try {
    model.otherwise(echo);
    const warming = await Promise.all([threads, threads + 1].map(open));
    await until(() => warming.every(({ answered }) => answered()), 60_000);

    const all = Promise.all(
      Array.from({ length: threads }, (_, index) => sleep((index * overMs) / threads, index).then(open)),
    );
    model.otherwise((call) => all.then(() => echo(call)));
    const opened = await all;
    await until(() => opened.every(({ answered }) => answered()), 300_000);
    const acks = opened.map(({ ackMs }) => ackMs);
    return {
      threads,
      overMs,
      ackMs: { p50: percentile(acks, 0.5), p99: percentile(acks, 0.99), max: percentile(acks, 1) },
      notAcknowledgedIn3s: opened.filter(({ tries }) => tries > 1).length,
      lost: opened.filter(({ answered }) => !answered()).length,
      crashes: deployment.crashes,
    };
  } finally {
    await deployment.close();
  }
}

/** One process answers question after question, no two alike but for a chart now and then, and tells its memory. */
export async function marathon({ questions }: { questions: number }) {
  const deployment = await deploy({});
  const { fakes, model } = deployment;
  const cardsIn = fakes.map(watch);
  const people = Array.from({ length: Math.min(2000, questions / 5) }, (_, index) => fakes[index % 2].addUser());
  const memoryMb = [];
  let lost = 0;
  model.otherwise((call) => {
    model.reset();
    return echo(call);
  });
  async function ask(index: number) {
    const user = people[index % people.length];
    const finals = () => cardsIn[index % 2](fakes[index % 2].directChat(user).id).filter(isFinal).length;
    const before = finals();
    await fakes[index % 2].say({ user, text: index % 49 === 0 ? 'revenue by region' : `echo q${index}` });
    if (!(await until(() => finals() > before, 60_000))) lost++;
  }
  try {
    const began = performance.now();
    for (let asked = 0; asked < questions && deployment.crashes.length === 0; asked += questions / 5) {
      await inParallel(questions / 5, 16, (index) => ask(asked + index));
      const { heap, rss } = await deployment.memory();
      memoryMb.push({ after: asked + questions / 5, heap, rss });
    }
    return {
      questions,
      lost,
      memoryMb,
      crashes: deployment.crashes,
      seconds: Math.round((performance.now() - began) / 1000),
    };
  } finally {
    await deployment.close();
  }
}
