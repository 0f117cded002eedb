/**
 * The options of an `LRUCache` that holds up to this many entries. With its own `max`, the cache takes the memory for
 * all of them at once, though most large caches stay nearly empty.
 */
export function upToEntries(count: number): { maxSize: number; sizeCalculation: () => number } {
  return { maxSize: count, sizeCalculation: () => 1 };
}
