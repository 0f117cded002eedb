/** Numbers each repeat, whatever its case: amount, amount_2. A name that is there once never changes. */
export function uniqueNames(wanted: readonly string[]): string[] {
  const taken = new Set(wanted.map((name) => name.toLowerCase()));
  const counts = new Map<string, number>();
  return wanted.map((name) => {
    const folded = name.toLowerCase();
    let count = (counts.get(folded) ?? 0) + 1;
    while (count > 1 && taken.has(`${folded}_${count}`)) count++;
    counts.set(folded, count);
    return count === 1 ? name : `${name}_${count}`;
  });
}
