import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Much of a suite's time is spent waiting on servers and timers.
    maxWorkers: Math.max(3, availableParallelism()),
    // No test may find the machine's own Docker engine or proxy.
    env: {
      DOCKER_HOST: 'unix:///nonexistent/docker.sock',
      ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (/_proxy$/i.test(name) ? [[name, '']] : []))),
    },
    // Suites talk to real databases, browsers and child processes; no test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
});
