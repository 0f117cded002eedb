import { randomBytes } from 'node:crypto';
import { onTestFinished } from 'vitest';
import type { TestDatabase, TestEngine } from '../../support/databases.js';

/** An account that can only read, and its URL with the password as a person would paste it. */
export async function readingAccount(engine: TestEngine, database: TestDatabase, password: string) {
  const user = `tt_${randomBytes(6).toString('hex')}`;
  const { protocol, host, pathname } = new URL(database.url);
  const secret = engine.dialect.quoteText(password);
  const isMysql = engine.name === 'mysql';
  // MariaDB may have an anonymous account at localhost, which would win over one at any host.
  const users = isMysql ? `${user}, ${user}@localhost` : user;
  await database.exec(
    isMysql
      ? `CREATE USER ${user} IDENTIFIED BY ${secret}, ${user}@localhost IDENTIFIED BY ${secret}`
      : `CREATE ROLE ${user} LOGIN PASSWORD ${secret}`,
  );
  onTestFinished(() => database.exec(isMysql ? `DROP USER ${users}` : `DROP OWNED BY ${user}; DROP ROLE ${user}`));
  const grant = (rights: string) =>
    database.exec(
      `GRANT ${rights} ON ${isMysql ? `${pathname.slice(1)}.*` : 'ALL TABLES IN SCHEMA public'} TO ${users}`,
    );
  await grant('SELECT');
  return { url: `${protocol}//${user}:${password}@${host}${pathname}`, grant };
}
