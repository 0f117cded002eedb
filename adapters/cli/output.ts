const mostListed = 12;

/** What a shell reports for a program that SIGPIPE has ended. Node ignores that signal. */
const brokenPipe = 141;

/** Ends the process quietly once its reader has gone, as `head` does. */
export function exitWhenOutputCloses(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
      process.exit(brokenPipe);
    });
  }
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** As many names as a person will read. `more` follows the count of the others. */
export function listed(names: readonly string[], more: string = ''): string {
  const others = names.length - mostListed;
  return names.slice(0, mostListed).join(', ') + (others > 0 ? ` and ${others} more${more}` : '');
}
