export type Chance = ReturnType<typeof createChance>;

export function createChance(seed: number) {
  let state = seed;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const int = (low: number, high: number) => low + Math.floor(next() * (high - low + 1));
  const oneOf = <Item>(items: readonly Item[]) => items[int(0, items.length - 1)];
  return {
    int,
    oneOf,
    odds: (probability: number) => next() < probability,
    /** As many turns as the mean, give or take a fifth. */
    times: (mean: number) => Array.from({ length: Math.floor(mean * (0.8 + 0.4 * next()) + next()) }),
    weighted<Item extends { readonly weight: number }>(items: readonly Item[]) {
      let left = next() * items.reduce((sum, { weight }) => sum + weight, 0);
      for (const item of items) {
        left -= item.weight;
        if (left < 0) return item;
      }
      return items[0];
    },
    mobile: () => `1990${int(1_000_000, 9_999_999)}`,
  };
}

/** Differs for the first 8,000 numbers. */
export function personName(serial: number) {
  const mixed = (serial * 2917) % 8000;
  return [
    '沈韩唐冯董萧程曹袁邓许傅曾彭吕苏卢蒋蔡贾'[mixed % 20],
    '书亦知予以可如景之清允星云望南初怀映言向'[Math.floor(mixed / 20) % 20],
    '衡棠屿澄微越笙蘅珩溪沅栩砚汀序遥葵樾苒铮'[Math.floor(mixed / 400)],
  ].join('');
}
