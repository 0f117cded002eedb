import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** They start the command, a browser, a sandbox or many services, wait on real timers, or read whole public test sets. */
const slowSuites = [
  'test/**/*.property.test.ts',
  'test/adapters/{cli,mcp}/**/*.test.ts',
  'test/adapters/web/{playground,uploads,web-chat,employees,console/browser}.test.ts',
  'test/**/*.browser.test.ts',
  'test/adapters/shared/proxy.test.ts',
  'test/agent/plans.test.ts',
  'test/analysis/sandbox/contract.test.ts',
  'test/base/telemetry.test.ts',
  'test/bench/*.test.ts',
  'test/cards/report/files.test.ts',
  'test/conversation/**/*.test.ts',
  'test/guard/gold.test.ts',
  'test/llm/vendors.test.ts',
  'test/queue/redis-groups.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: slowSuites } },
      { extends: true, test: { name: 'slow', include: slowSuites } },
    ],
    // Loading the product anew for each file would take longer than the tests do.
    isolate: false,
    globalSetup: 'test/support/report-skips.ts',
    // Much of a suite's time is spent waiting on servers and timers.
    maxWorkers: Math.max(3, availableParallelism()),
    // No test may find the machine's own Docker engine or proxy.
    env: {
      DOCKER_HOST: 'unix:///nonexistent/docker.sock',
      ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (/_proxy$/i.test(name) ? [[name, '']] : []))),
    },
    // Suites talk to real databases, browsers and child processes; no test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
});
