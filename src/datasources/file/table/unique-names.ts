/** Adds a number to each repeated name, ignoring case: amount, amount_2. A name that occurs once never changes. */
export function makeNamesUnique(names: readonly string[]): string[] {
  const taken = new Set(names.map((name) => name.toLowerCase()));
  const counts = new Map<string, number>();
  return names.map((name) => {
    const folded = name.toLowerCase();
    let count = (counts.get(folded) ?? 0) + 1;
    while (count > 1 && taken.has(`${folded}_${count}`)) count++;
    counts.set(folded, count);
    return count === 1 ? name : `${name}_${count}`;
  });
}
