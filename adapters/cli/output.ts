const mostListed = 12;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** As many names as a person will read. `more` follows the count of the others. */
export function listed(names: readonly string[], more: string = ''): string {
  const others = names.length - mostListed;
  return names.slice(0, mostListed).join(', ') + (others > 0 ? ` and ${others} more${more}` : '');
}
