// Writes a company's SQLite database and a config for it: npx tsx test/companies/build.ts NAME FOLDER
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { stringify } from 'yaml';
import { packagePath } from '../../src/base/package-path.js';
import { type Company, warehouseSql } from './warehouse.js';

export const companyPath = (name: string, file: string) => packagePath('test/companies', name, file);

export async function buildCompany(name: string, folder: string) {
  const { company }: { company: Company } = await import(`./${name}/company.ts`);
  const [data, config] = [join(folder, `${name}.sqlite`), join(folder, 'tabletalk.yaml')];
  mkdirSync(folder, { recursive: true });
  rmSync(data, { force: true });
  const database = new Database(data);
  database.exec(`PRAGMA journal_mode = OFF; BEGIN; ${warehouseSql(company.generate(), 'sqlite')}; COMMIT`);
  database.close();
  const agent = { datasource: name, semantic: companyPath(name, 'semantic.yaml') };
  const datasources = { [name]: { url: `sqlite:${data}` } };
  const settings = { timezone: company.timezone, locale: 'zh-CN', sandbox: { kind: 'none' } };
  writeFileSync(config, stringify({ ...settings, datasources, agents: { [name]: agent } }));
  return { company, data, config };
}

if (import.meta.filename === process.argv[1])
  console.log((await buildCompany(process.argv[2], process.argv[3])).config);
