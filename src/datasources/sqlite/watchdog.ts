import { Socket } from 'node:net';

// Runs in a worker thread of the SQLite child process, because the main thread may be blocked by an endless query.

/** libsql fetches 100 rows at a time however large they are, and sorts in memory. */
const maxMemoryBytes = 2 ** 30;

// Standard input closes when the parent ends, however it ends.
new Socket({ fd: 0, writable: false }).on('error', killProcess).on('close', killProcess).resume();
setInterval(() => process.memoryUsage.rss() > maxMemoryBytes && killProcess(), 100);

function killProcess(): void {
  process.kill(process.pid, 'SIGKILL');
}
