// Walks the console's guide in Chromium, from an empty config until revenue matches, with no language model:
// npx tsx test/bench/first-run.ts COMPANY [FOLDER_FOR_SCREENSHOTS]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { renderJson } from '../../cards/render/json.js';
import { openModelReader, readMetricValue } from '../../src/app/finance/model-reader.js';
import { runCall } from '../../src/conversation/inbox/call.js';
import { datasourceSchema } from '../../src/datasources/datasource-config.js';
import { findByName } from '../../src/semantic/queries/query-fields.js';
import { calendarAt } from '../../src/text/periods/calendar.js';
import { addDays, addMonths } from '../../src/text/periods/days.js';
import { buildCompany, companyPath } from '../companies/build.js';
import { launchBrowser } from '../support/browser.js';
import { startServiceInProcess } from '../support/chat-harness.js';

const [name, screenshots] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'first-run-'));
const { company, data } = await buildCompany(name, join(folder, 'company'));
const config = join(folder, 'tabletalk.yaml');
writeFileSync(config, `timezone: ${company.timezone}\n`);
const service = await startServiceInProcess(config, { aheadMs: Date.parse(company.now) - Date.now() });
const { runtime } = service;
const browser = await launchBrowser();

/** Finance's figures for the last two whole months, from the company's own model. */
async function readTrustedFigures() {
  const calendar = calendarAt(runtime.now(), runtime.getConfig());
  // Its own settings give it a connection and caches of its own, so the walk starts cold.
  const settings = datasourceSchema.parse({ url: `sqlite:${data}`, maxRows: 1999 });
  const datasource = await runtime.workspace.openUnsavedDatasource(settings);
  const reader = await openModelReader(companyPath(name, 'semantic.yaml'), datasource, calendar);
  const money = reader.model.metrics.filter(({ format, addsOverTime }) => format === 'currency' && addsOverTime);
  const metric = findByName('revenue', money) ?? money.find(({ target }) => target) ?? money[0];
  return Promise.all(
    [-1, -2].map(async (months) => {
      const from = addMonths(`${calendar.today.slice(0, 7)}-01`, months);
      const value = Number(await readMetricValue(reader, metric.name, { from, to: addDays(addMonths(from, 1), -1) }));
      const typed = value.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
      return { period: from.slice(0, 7), value, typed };
    }),
  );
}

try {
  const [figure, second] = await readTrustedFigures();
  const page = await browser.newPage({ locale: 'en-US' });
  page.setDefaultTimeout(300_000);
  let clicks = 0;
  const button = (label: string) => page.getByRole('button', { name: label, exact: true });
  /** Putting the cursor in a field is a click too. */
  async function type(field: string, text: string) {
    const input = page.locator(`input[name=${field}]:visible`);
    if ((await input.inputValue()).toLowerCase() === text) return;
    clicks += 1;
    await input.fill(text);
  }
  async function follow(target: Locator) {
    clicks += 1;
    await Promise.all([page.waitForEvent('load'), target.click()]);
    if (screenshots) await page.screenshot({ path: join(screenshots, `${name}-${clicks}.png`) });
  }

  const startedAt = performance.now();
  await page.goto(service.signInLink);
  await type('url', `sqlite:${data}`);
  await follow(button('Connect'));
  await follow(button('Draft the definitions'));
  await follow(page.getByRole('link', { name: 'Next', exact: true }));
  await type('metric', 'revenue');
  await type('period', figure.period);
  await type('figure', figure.typed);
  await follow(button('Find the definition'));
  if (await page.locator('#found.warn').count()) {
    await type('period2', second.period);
    await type('figure2', second.typed);
    await follow(button('Find the definition'));
  }
  const save = page.locator('.proposal button.primary');
  await follow((await save.count()) ? save : page.getByRole('link', { name: 'Skip for now' }));
  const asks = (await button('Ask').count()) > 0;
  if (asks) {
    await type('question', `revenue ${figure.period}`);
    await follow(button('Ask'));
  }
  const seconds = (performance.now() - startedAt) / 1000;

  // The card rounds the number, so the same question is asked again for all its digits.
  const [agent] = Object.keys(runtime.getConfig().agents);
  const reply = await runCall(runtime, runtime.worker, { via: 'api', agent, text: `revenue ${figure.period}` });
  const matches = asks && Math.abs(Number(renderJson(reply, 0).rows?.[0]?.[0]) - figure.value) < 0.005;
  console.log(`clicks: ${clicks}\nseconds: ${seconds.toFixed(1)}\nrevenue matches: ${matches ? 'yes' : 'no'}`);
} finally {
  await Promise.all([browser.close(), service.close()]);
  rmSync(folder, { recursive: true });
}
