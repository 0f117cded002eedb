import { onTestFinished } from 'vitest';
import type { DriverSettings } from '../../src/datasources/driver.js';
import { type TestEngine, type TestEngineName, testEngines } from '../support/databases.js';

/** Databases and drivers of one engine that last as long as the test that asks for them. */
export function oneEngine(name: TestEngineName) {
  const engine = testEngines.find((found) => found.name === name) as TestEngine;
  return {
    missing: engine.missing,
    async create(setupSql?: string, settings?: Partial<DriverSettings>) {
      const db = await engine.create(setupSql, settings);
      onTestFinished(() => db.drop());
      return db;
    },
    async open(url: string) {
      const driver = await engine.open(url);
      onTestFinished(() => driver.close());
      return driver;
    },
  };
}
