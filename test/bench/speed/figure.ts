export interface Figure {
  readonly measure: string;
  readonly figure: string;
  readonly ratio?: number;
  readonly target?: string;
  /** Left out when there is no target, or it could not be measured. */
  readonly met?: boolean;
}

export function lineOf({ measure, figure, ratio, target, met }: Figure) {
  const result = met === undefined ? (target ? 'skipped' : '') : met ? 'met' : '**missed**';
  return `| ${[measure, figure, ratio === undefined ? '' : `${ratio.toFixed(2)}×`, target ?? '', result].join(' | ')} |`;
}

export const count = (value: number) => Math.round(value).toLocaleString('en');
export const ms = (value: number) => `${value < 10 ? value.toFixed(1) : count(value)} ms`;
export const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));

export async function timed(work: () => unknown) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Each trial's median time. They take turns, so that a busy spell of the machine falls on all alike. */
export async function interleaved<Name extends string>(
  rounds: number,
  trials: Record<Name, (round: number) => unknown>,
  unmeasured = 1,
) {
  const names = Object.keys(trials) as Name[];
  const taken = names.map((): number[] => []);
  for (let round = 0; round < unmeasured + rounds; round++)
    for (const [at, name] of names.entries()) taken[at].push(await timed(() => trials[name](round)));
  const medians = names.map((name, at) => [name, median(taken[at].slice(unmeasured))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

/** What ten times the input may cost, with a fifth or a quarter allowed for noise. */
const limits = { linear: 12, flat: 1.25 };

export function growth(measure: string, small: number, large: number, kind?: keyof typeof limits): Figure {
  const ratio = large / small;
  const verdict = kind && { target: `${kind} (≤ ${limits[kind]}×)`, met: ratio <= limits[kind] };
  return { measure, figure: `${ms(small)} → ${ms(large)}`, ratio, ...verdict };
}
