import { UsageError } from '../../src/base/problem.js';
import { generateShop } from './generate.js';

/** Fills an empty database with the shop as of `today` (`YYYY-MM-DD`). A SQLite file made here earlier is replaced. */
export async function loadShop(url: string, today: string): Promise<void> {
  const scheme = /^(sqlite|mysql|postgres)(?:ql)?:/.exec(url)?.[1];
  if (!scheme) throw new UsageError('The demo loads into sqlite:PATH, mysql://… or postgres://….');
  const shop = generateShop(today);
  if (scheme === 'sqlite') return (await import('./load-sqlite.js')).loadSqlite(url, shop);
  if (scheme === 'mysql') return (await import('./load-mysql.js')).loadMysql(url, shop);
  return (await import('./load-postgres.js')).loadPostgres(url, shop);
}
