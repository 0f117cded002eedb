/** A thread's id is 32 hex digits, and its column holds no more. So the mark is a first digit from past that range. */
const [mainDigits, backgroundDigits] = ['0123456789abcdef', 'ghijklmnopqrstuv'];

/** A thread's turns run in order, so a long query gets a thread beside it and later questions need not wait. */
export function backgroundThreadOf(thread: string): string {
  return swapFirstDigit(thread, mainDigits, backgroundDigits);
}

export function mainThreadOf(thread: string): string {
  return swapFirstDigit(thread, backgroundDigits, mainDigits);
}

function swapFirstDigit(thread: string, from: string, to: string): string {
  return thread.replace(/^./, (digit) => to[from.indexOf(digit)] ?? digit);
}
