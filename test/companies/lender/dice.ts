import { createSeededRandom, pickRandom } from '../../../examples/shop/random.js';

export type Dice = ReturnType<typeof createDice>;

export function createDice(seed: number) {
  const random = createSeededRandom(seed);
  const between = (low: number, high: number) => low + Math.floor(random() * (high - low + 1));
  return {
    between,
    chance: (probability: number) => random() < probability,
    pick: <Item>(items: readonly Item[]) => pickRandom(items, random),
    /** A whole number within 15% or so of the mean. */
    around: (mean: number) => Math.floor(mean * (0.85 + 0.3 * random()) + random()),
    second: () => between(8 * 3600, 21 * 3600),
    phone: () => `1990${between(1_000_000, 9_999_999)}`,
    name: () =>
      ['王李张刘陈杨赵黄周吴徐孙何郭林', '子雨思文嘉晓明若安景', '宁涵远桐舟然岚川禾朗']
        .map((letters) => letters[between(0, letters.length - 1)])
        .join(''),
  };
}
