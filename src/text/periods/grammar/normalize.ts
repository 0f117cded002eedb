import { foldTextKeepingLength } from '../../fold.js';

/** Folds the text, and writes each kind of space, dash, zero and comma in one way. The length never changes. */
export function normalizePeriodText(text: string): string {
  return foldTextKeepingLength(text)
    .replace(/\s/g, ' ')
    .replace(/[‐‑‒–—―−~〜]/g, '-')
    .replaceAll('○', '〇')
    .replaceAll('、', ',');
}
