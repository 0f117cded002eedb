#!/usr/bin/env node
import type { CliDependencies } from '../adapters/cli/dependencies.js';
import { exitWhenOutputCloses } from '../adapters/cli/output.js';
import { runProgram } from '../adapters/cli/program.js';
import { feishuAppSetup, larkAppSetup } from '../adapters/feishu/setup.js';
import { slackAppSetup } from '../adapters/slack/setup.js';
import { createLog } from './base/log.js';
import { Problem } from './base/problem.js';
import type { DriverSettings } from './datasources/driver.js';

// Only this file names concrete engines and platforms. Each is loaded only when the config uses it.
const engines = {
  mysql: () => import('./datasources/mysql/driver.js'),
  postgres: () => import('./datasources/postgres/driver.js'),
  postgresql: () => import('./datasources/postgres/driver.js'),
  clickhouse: () => import('./datasources/clickhouse/driver.js'),
  trino: () => import('./datasources/trino/driver.js'),
  hive: () => import('./datasources/hive/driver.js'),
  sqlite: () => import('./datasources/sqlite/driver.js'),
  duckdb: () => import('./datasources/duckdb/driver.js'),
  file: () => import('./datasources/file/driver.js'),
  async feishu() {
    const { openImportDriver } = await import('./datasources/file/driver.js');
    const { openDocumentSource } = await import('../adapters/feishu/documents/document-source.js');
    return {
      openDriver: (settings: DriverSettings) => openImportDriver(settings, openDocumentSource(settings.url, Date.now)),
    };
  },
};

const parts: CliDependencies = {
  environment: process.env,
  log: createLog(process.env.LOG_LEVEL ?? 'info'),
  now: Date.now,
  async openDriver(settings) {
    const scheme = settings.url.slice(0, settings.url.indexOf(':'));
    if (!Object.hasOwn(engines, scheme)) throw new Problem('engine_missing', { scheme });
    return (await engines[scheme as keyof typeof engines]()).openDriver(settings);
  },
  openChatAdapter: async (bot, context) =>
    bot.platform === 'feishu'
      ? (await import('../adapters/feishu/adapter.js')).createFeishuAdapter(bot, context)
      : (await import('../adapters/slack/adapter.js')).createSlackAdapter(bot, context),
  botChecks: async (bot) =>
    bot.platform === 'feishu'
      ? (await import('../adapters/feishu/bot-checks.js')).feishuBotChecks(bot)
      : (await import('../adapters/slack/bot-checks.js')).slackBotChecks(bot),
  apps: [slackAppSetup, feishuAppSetup, larkAppSetup],
  defaultDialect: async () => (await import('./datasources/postgres/dialect.js')).postgresDialect,
  loadDemoConfig: async () => (await import('../examples/shop/demo-config.js')).prepareDemoConfig(Date.now()),
};

exitWhenOutputCloses();
process.exitCode = await runProgram(process.argv.slice(2), parts);
