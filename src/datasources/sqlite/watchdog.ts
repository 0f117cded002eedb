import { Socket } from 'node:net';

// A thread of SQLite's process, because the main one may be deep in an endless query.

/** libsql fetches 100 rows at a time however large they are, and sorts in memory. */
const maxMemoryBytes = 2 ** 30;

// Standard input closes when the parent ends, however it ends.
new Socket({ fd: 0, writable: false }).on('error', die).on('close', die).resume();
setInterval(() => process.memoryUsage.rss() > maxMemoryBytes && die(), 100);

function die(): void {
  process.kill(process.pid, 'SIGKILL');
}
