import { execFileSync } from 'node:child_process';
import { packagePath } from '../../../src/base/package-path.js';
import { shop } from './data.js';
import { command } from './doors.js';
import { type Figure, interleaved, ms } from './figure.js';
import { answered, configure } from './site.js';

/** From starting the process to its end, on a store that has been used before. */
export async function* cold(): AsyncIterable<Figure> {
  const data = await shop();
  const { file } = configure(data);
  const node = (...args: string[]) => execFileSync(process.execPath, args, { env: {}, encoding: 'utf8' });
  const ask = (...more: string[]) => node(command, 'ask', 'revenue by region last month', '--config', file, ...more);
  const { sql } = answered(JSON.parse(ask('--json')));
  const { bare, ...taken } = await interleaved(7, {
    bare: () => node(packagePath('test/bench/speed/bare-query.mjs'), data.file, sql),
    '`ask --json`': () => ask('--json'),
    '`ask`': () => ask(),
  });
  for (const [name, ours] of Object.entries(taken)) {
    yield {
      measure: `${name}, direct, from a cold process`,
      figure: `${ms(ours)}; bare script ${ms(bare)}`,
      ratio: ours / bare,
    };
  }
}
