import { availableParallelism } from 'node:os';
import { startChild } from './child.js';
import { freshQuestion, shop } from './data.js';
import { openDoors } from './doors.js';
import { type Figure, interleaved, ms, times } from './figure.js';
import { openSite, personOn, type Site } from './site.js';

const [rounds, warmUp, burst] = [21, 40, 40];

/** Answers with no model, one at a time and in bursts. The floor runs the very statements and specs that we just ran. */
export async function* direct(): AsyncIterable<Figure> {
  const data = await shop();
  const site = await openSite(data);
  const { doors, close } = await openDoors(site);
  // One for each core, up to the number of queries that a datasource runs at once.
  const floors = await Promise.all(
    times(Math.min(4, availableParallelism()), () => startChild('floor.mjs', [data.file])),
  );
  const places = placesOn(site);
  try {
    await site.done();
    for (const [name, to] of Object.entries(places)) {
      const asker = personOn(site[to.platform]);
      let job = {};
      const { ours, floor } = await interleaved(
        rounds,
        {
          ours: () => asker.chart(freshQuestion()),
          copy: async () => {
            const { queries, specs } = await site.done();
            job = { sql: queries.findLast((sql) => sql.includes('revenue')), spec: specs[0], to };
            if (specs.length !== 1) throw new Error('A chart was not drawn afresh.');
          },
          floor: () => floors[0].ask([job]),
        },
        warmUp,
      );
      const [figure, ratio] = [`${ms(ours)}; floor ${ms(floor)}`, ours / floor];
      yield { measure: `Direct answer with chart, ${name}`, figure, ratio, target: '≤ 1.5× floor', met: ratio <= 1.5 };
    }

    const text = freshQuestion();
    const { sql } = await doors.API(text);
    const plain = Object.entries(doors).filter(([name]) => !(name in places) && name !== 'web chat');
    const trials = Object.fromEntries(plain.map(([name, ask]) => [name, () => ask(text)]));
    const taken = await interleaved(rounds, { ...trials, query: () => floors[0].ask([{ sql }]) }, warmUp);
    for (const [name] of plain) {
      const figure = `${ms(taken[name])}; bare query ${ms(taken.query)}`;
      yield { measure: `Direct answer with no chart, ${name}`, figure, ratio: taken[name] / taken.query };
    }

    await site.done();
    const askers = times(burst, (at) => personOn(at % 2 ? site.slack : site.feishu));
    let jobs: object[] = [];
    const { ours, floor } = await interleaved(3, {
      ours: () => Promise.all(askers.map((asker) => asker.chart(freshQuestion()))),
      copy: async () => {
        const { queries, specs } = await site.done();
        jobs = specs.map((spec, at) => ({ sql: queries[at], spec, to: at % 2 ? places.Slack : places.Feishu }));
        if (specs.length !== burst) throw new Error('A chart was not drawn afresh.');
      },
      floor: () => Promise.all(floors.map((each, own) => each.ask(jobs.filter((_, at) => at % floors.length === own)))),
    });
    const rate = (taking: number) => ((1000 * burst) / taking).toFixed(1);
    yield {
      measure: 'Charted answers a second, both bots',
      figure: `${rate(ours)}; floor ${rate(floor)} in ${floors.length} processes`,
      ratio: floor / ours,
      target: '≥ 0.6× floor',
      met: floor / ours >= 0.6,
    };
    const calls = site.model.calls.length;
    yield { measure: 'Direct answers, model calls', figure: `${calls}`, target: '0', met: calls === 0 };
  } finally {
    await Promise.all([close(), ...floors.map((each) => each.close())]);
    await site.close();
  }
}

function placesOn({ feishu, slack }: Site) {
  return {
    Feishu: { platform: 'feishu', url: feishu.url, token: feishu.feishu.token, chat: personOn(feishu).chat },
    Slack: { platform: 'slack', url: slack.url, token: slack.slack.botToken, chat: personOn(slack).chat },
  } as const;
}
