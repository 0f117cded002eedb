#!/usr/bin/env node
import { exitWhenOutputCloses } from '../adapters/cli/output.js';
import type { Parts } from '../adapters/cli/parts.js';
import { runProgram } from '../adapters/cli/program.js';
import { feishuApp, larkApp } from '../adapters/feishu/setup.js';
import { slackApp } from '../adapters/slack/setup.js';
import { createLog } from './log.js';
import { Problem } from './problem.js';
import { tuneV8 } from './tune-v8.js';

// Everything concrete is named here, and loaded only when a config asks for it.
const engines = {
  mysql: () => import('./datasources/mysql/driver.js'),
  postgres: () => import('./datasources/postgres/driver.js'),
  postgresql: () => import('./datasources/postgres/driver.js'),
  sqlite: () => import('./datasources/sqlite/driver.js'),
  duckdb: () => import('./datasources/duckdb/driver.js'),
  file: () => import('./datasources/file/driver.js'),
};

const parts: Parts = {
  environment: process.env,
  log: createLog(process.env.LOG_LEVEL ?? 'info'),
  now: Date.now,
  async openDriver(settings) {
    const scheme = settings.url.slice(0, settings.url.indexOf(':'));
    if (!Object.hasOwn(engines, scheme)) throw new Problem('bad_request', `There is no engine for ${scheme}: URLs.`);
    return (await engines[scheme as keyof typeof engines]()).openDriver(settings);
  },
  openSurface: async (bot, context) =>
    bot.platform === 'feishu'
      ? (await import('../adapters/feishu/surface.js')).feishuSurface(bot, context)
      : (await import('../adapters/slack/surface.js')).slackSurface(bot, context),
  trialsOf: async (bot) =>
    bot.platform === 'feishu'
      ? (await import('../adapters/feishu/verify.js')).feishuTrials(bot)
      : (await import('../adapters/slack/verify.js')).slackTrials(bot),
  apps: [slackApp, feishuApp, larkApp],
  defaultDialect: async () => (await import('./datasources/postgres/dialect.js')).postgresDialect,
  demo: async () => (await import('../examples/shop/demo.js')).demoConfig(Date.now()),
};

tuneV8();
exitWhenOutputCloses();
process.exitCode = await runProgram(process.argv.slice(2), parts);
