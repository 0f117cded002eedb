/** Uniform on [0, 1). */
export type RandomGenerator = () => number;

/** The same seed always gives the same sequence, and neighbouring seeds give unrelated ones. */
export function createSeededRandom(seed: number): RandomGenerator {
  let state = scramble(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 2 ** 32;
  };
}

export function pickRandom<Item>(items: readonly Item[], random: RandomGenerator): Item {
  return items[Math.floor(random() * items.length)] as Item;
}

/** Repeats each item by its whole-number weight, so that `pickRandom` follows the weights. */
export function repeatByWeight<Item>(items: readonly Item[], weightOf: (item: Item, index: number) => number): Item[] {
  return items.flatMap((item, index) => Array<Item>(weightOf(item, index)).fill(item));
}

/** The finaliser of MurmurHash3. */
function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
