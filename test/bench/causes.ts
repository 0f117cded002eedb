// How often "why" finds the causes that were planted in the test companies, asked as a person would, with no model.
// npx tsx test/bench/causes.ts NAME… [--cards]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { renderJson } from '../../cards/render/json.js';
import { anonymousMember } from '../../src/access/people/people.js';
import type { Attribution } from '../../src/analysis/built-in/insight.js';
import { loadConfig } from '../../src/app/config/load-config.js';
import { openRuntime, type Runtime } from '../../src/app/runtime/runtime.js';
import { randomId } from '../../src/base/digest.js';
import { createLog } from '../../src/base/log.js';
import { runCall } from '../../src/conversation/inbox/call.js';
import { openDriver } from '../../src/datasources/sqlite/driver.js';
import { findPeriods } from '../../src/text/periods/find-periods.js';
import { buildCompany } from '../companies/build.js';
import type { Company, PlantedCause } from '../companies/warehouse.js';
import { testCalendar } from '../support/agent-data.js';

async function ask(runtime: Runtime, agent: string, text: string) {
  const reply = await runCall(runtime, runtime.worker, { agent, text, via: 'cli', thread: randomId() });
  if (process.argv.includes('--cards')) console.log(`${text}\n${renderJson(reply).text}\n`);
  const step = reply.content.kind === 'analysis' ? reply.content.analysis.steps[0] : undefined;
  return step?.insight?.kind === 'attribution' ? { insight: step.insight, queries: step.sql.length } : undefined;
}

/** The cause's metric and the first period in its question, in the plainest words. */
async function plainWording(runtime: Runtime, agent: string, { now }: Company, { question, metric }: PlantedCause) {
  const { model } = await (await runtime.workspace.agent(agent)).getReader(anonymousMember);
  const names = model.metrics.find(({ name }) => name === metric).names;
  const [found] = findPeriods(question, testCalendar(now.slice(0, 10))).periods;
  const period = found ? question.slice(found.from, found.to) : '';
  const isChinese = (text: string) => /\p{Script=Han}/u.test(text);
  return isChinese(question)
    ? `${period}${names.find(isChinese) ?? names[0]}变化的原因`
    : `why did ${names.find((name) => !isChinese(name)) ?? names[0]} change ${period}`;
}

const namedMembers = ({ causes, drilled }: Attribution) =>
  [causes[0], drilled].filter(Boolean).map(({ dimension, value }) => `${dimension}=${value}`);

for (const name of process.argv.slice(2).filter((argument) => !argument.startsWith('--'))) {
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-causes-'));
  const { company, config } = await buildCompany(name, folder);
  const offset = Date.parse(company.now) - Date.now();
  const dependencies = { now: () => Date.now() + offset, log: createLog('error'), openDriver };
  const runtime = await openRuntime(loadConfig(config, {}), dependencies);
  const rows = [];
  try {
    for (const cause of company.causes) {
      const asWritten = await ask(runtime, name, cause.question);
      const answer = asWritten ?? (await ask(runtime, name, await plainWording(runtime, name, company, cause)));
      const [planted, named] = [`${cause.dimension}=${cause.value}`, answer ? namedMembers(answer.insight) : []];
      rows.push({
        question: cause.question,
        wording: asWritten ? 'own' : answer ? 'plain' : 'neither',
        planted,
        named: named.join(' > '),
        found: named.includes(planted),
        queries: answer?.queries,
      });
    }
  } finally {
    await runtime.close();
    rmSync(folder, { recursive: true });
  }
  console.table(rows);
  const [found, understood] = [rows.filter((row) => row.found), rows.filter((row) => row.wording === 'own')];
  console.log(`${name}: ${found.length} of ${rows.length} found; ${understood.length} understood as written.`);
}
