const maxListedNames = 12;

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

export function printLine(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printToStderr(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Lists the first names and counts the rest. `suffix` is appended after that count. */
export function formatNameList(names: readonly string[], suffix: string = ''): string {
  const others = names.length - maxListedNames;
  return names.slice(0, maxListedNames).join(', ') + (others > 0 ? ` and ${others} more${suffix}` : '');
}
