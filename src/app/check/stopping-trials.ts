import type { Access } from '../../access/access.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { StoppingMethod, StoppingOutcome } from '../../datasources/driver.js';
import type { EngineTrial } from './engine-probes.js';

/** The statement grows tenfold until it outlasts the timer, so a server that stops nothing is not kept busy for long. */
const powersOfTen = { least: 6, most: 12 };

/** Whether the server itself ends a slow statement, at its timeout and when it is cancelled. */
export function listStoppingTrials({ tryStopping }: Datasource, { guard }: Pick<Access, 'guard'>): EngineTrial[] {
  if (!tryStopping) return [];
  let power = powersOfTen.least;
  const attempt = async (by: StoppingMethod): Promise<StoppingOutcome> => {
    for (; ; power++) {
      const outcome = await tryStopping(guard(writeSlowSum(power), 'defined'), by);
      if (outcome !== 'finished' || power >= powersOfTen.most) return outcome;
    }
  };
  const trial = (by: StoppingMethod, fault: string) => async (): Promise<string | undefined> =>
    (await attempt(by)) === 'stopped' ? undefined : fault;
  return [
    ['timeout', trial('timer', 'the server did not end a statement at its time limit of 1 s.')],
    ['cancel', trial('cancel', 'the server did not end a statement that was cancelled.')],
  ];
}

/** It reads no table, and needs no memory for its rows. */
function writeSlowSum(power: number): string {
  const digits = Array.from({ length: 10 }, (_, digit) => `SELECT ${digit} AS n`).join(' UNION ALL ');
  const names = Array.from({ length: power }, (_, at) => `d${at}`);
  const from = names.map((name) => `(${digits}) AS ${name}`).join(' CROSS JOIN ');
  return `SELECT SUM((${names.map((name) => `${name}.n`).join(' + ')}) % 7) AS probe FROM ${from}`;
}
