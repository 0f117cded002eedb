import { daysAgo, shop } from './data.js';
import { openDoors } from './doors.js';
import { type Figure, interleaved, median, ms } from './figure.js';
import { openSite } from './site.js';
import { howToInstall, startVanna } from './vanna.js';

const rounds = 3;
const summary = 'The chart shows the result, with the largest first.';

/**
 * Both sides get the same SQL, but ours is written as our prompt asks: as a metric query where one can say it, and with
 * the period pointed at. Each round has other dates, so another chart.
 */
const questions = {
  'defined metric': (start: string, end: string) => ({
    text: 'Where in the country did our money come from',
    sql: `SELECT r.name, SUM(l.amount) AS revenue FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN regions r ON r.id = o.region_id WHERE o.status = 'paid' AND o.ordered_at >= '${start}' AND o.ordered_at < '${end}' GROUP BY 1 ORDER BY 2 DESC`,
    reply: { kind: 'metric', metrics: ['revenue'], by: ['region'], period: 'asked' },
  }),
  'written SQL': (start: string, end: string) => ({
    text: 'How many orders above 500 yuan ended in each status',
    sql: `SELECT status, COUNT(*) AS orders FROM orders WHERE amount > 500 AND ordered_at >= '${start}' AND ordered_at < '${end}' GROUP BY 1 ORDER BY 2 DESC`,
    reply: undefined,
  }),
};

/** A question that needs the model, from the event to the final card, beside Vanna. */
export async function* ordinary(): AsyncIterable<Figure> {
  const data = await shop();
  const site = await openSite(data, { paced: true });
  const { doors, close } = await openDoors(site);
  const vanna = await startVanna(data.file);
  try {
    if (!vanna) yield { measure: 'Vanna 2', figure: `Not installed: ${howToInstall}`, target: 'comparison' };
    for (const [kind, make] of Object.entries(questions)) {
      const questionIn = (round: number) => {
        const { text, sql, reply } = make(daysAgo(40 + round), daysAgo(10 + round));
        return { text: `${text} from ${daysAgo(40 + round)} to ${daysAgo(11 + round)}?`, sql, reply };
      };
      const first = kind === 'defined metric';
      const used = Object.entries(doors).slice(0, first ? undefined : 2);
      const calls = new Set<number>();
      const theirs: { chartMs: number; calls: number }[] = [];
      const ours = used.map(([name, ask]) => [
        name,
        async (round: number) => {
          const { text, sql, reply } = questionIn(round);
          site.model.reset();
          site.model.otherwise(
            () => reply ?? { kind: 'sql', sql: sql.replace(/'[\d-]+'/, ':start').replace(/'[\d-]+'/, ':end') },
          );
          await ask(text);
          calls.add(site.model.calls.length);
        },
      ]);
      const rival = async (round: number) =>
        vanna && theirs.push(await vanna.ask(questionIn(round).text, questionIn(round).sql, summary));
      const taken = await interleaved(rounds, { ...Object.fromEntries(ours), rival }, Number(first));

      const measure = `Ordinary question (${kind})`;
      for (const [name] of used) {
        const ratio = vanna && taken[name] / taken.rival;
        const figure = ms(taken[name]) + (vanna ? `; Vanna ${vanna.version} ${ms(taken.rival)}` : '');
        yield { measure: `${measure}, ${name}`, figure, ratio, target: '≤ 0.5× Vanna', met: vanna && ratio <= 0.5 };
      }
      if (vanna) {
        const chartMs = median(theirs.slice(-rounds).map((each) => each.chartMs));
        const figure = `${ms(taken.Feishu)}; Vanna ${ms(chartMs)}`;
        yield {
          measure: `${measure}, Feishu, if Vanna’s closing sentence is not awaited`,
          figure,
          ratio: taken.Feishu / chartMs,
        };
      }
      const figure = `${[...calls]}${vanna ? `; Vanna ${theirs[0].calls}` : ''}`;
      yield { measure: `${measure}, model calls`, figure, target: '1', met: `${[...calls]}` === '1' };
    }
  } finally {
    await Promise.all([close(), vanna?.close()]);
    await site.close();
  }
}
