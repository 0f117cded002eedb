// npx tsx test/bench/audit.ts STORE_URL: fills an empty store with 500,000 audit records and times the console's queries.
import { buildUsageReport } from '../../src/app/admin/usage-report.js';
import { digest } from '../../src/base/digest.js';
import { openStore } from '../../src/store/store.js';

const [total, days, end] = [500_000, 90, Date.now()];
let now = end;
const store = await openStore(process.argv[2], () => now);
const pick = <T>(all: readonly T[], seed: number) => all[Number.parseInt(digest(seed).slice(0, 6), 16) % all.length];

for (let batch = (await store.audit.search({ limit: 1 })).length ? total : 0; batch < total; batch += 5000)
  await store.transaction(async ({ audit }) => {
    for (let n = batch; n < batch + 5000; n++) {
      now = Math.round(end - (1 - n / total) * days * 86_400_000);
      const direct = pick([true, true, false], n);
      const rating = n % 20 === 0 && { action: 'rate', outcome: pick(['good', 'good', 'good', 'bad'], -n) };
      await audit.append({
        traceId: digest(n),
        action: 'ask',
        person: `slack:user:U${n % 997}`,
        email: `person${n % 997}@example.com`,
        bot: 'team',
        chatId: `C${n % 53}`,
        agent: n % 7 ? 'shop' : 'people',
        question: `${pick(['revenue', 'churn', '退款率', 'orders'], n + 0.5)} by region in week ${n % 52}`,
        route: direct ? 'direct' : 'sql',
        sql: ['SELECT region, sum(amount) FROM orders JOIN order_lines ON order_id = orders.id GROUP BY 1'.repeat(3)],
        outcome: !direct && n % 9 === 0 ? 'cannot_answer' : 'answer',
        usage: { modelCalls: Number(!direct), promptTokens: direct ? 0 : 1500, completionTokens: direct ? 0 : 90 },
        steps: [{ step: 'execute', ms: direct ? 20 + (n % 90) : 900 + (n % 2500) }],
        ...rating,
      });
    }
  });
now = end;

const config = { timezone: `Etc/GMT-${Math.floor(end / 1000) % 12}`, weekStart: 1, fiscalYearStart: 1 };
const services = { store, now: () => now, getConfig: () => config };
const search = (filter: object) => () => store.audit.search({ limit: 51, ...filter });
const trials = {
  'first page': search({}),
  'a page 80 days back': search({ after: { at: end - 80 * 86_400_000, seq: total } }),
  'by person': search({ email: 'person5@example.com' }),
  'by trace': search({ traceId: digest(5) }),
  'words that no record has': search({ text: 'nowhere' }),
  'an agent that no record has': search({ agent: 'nobody' }),
  'usage over 30 days, first view': () => buildUsageReport(services, 30),
  'usage over 30 days, again': () => buildUsageReport(services, 30),
};
for (const [name, trial] of Object.entries(trials)) {
  const began = performance.now();
  await trial();
  console.log(`${name}: ${Math.round(performance.now() - began)} ms`);
}
await store.close();
