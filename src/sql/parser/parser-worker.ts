import { workerData } from 'node:worker_threads';
import { type DialectName, init, parse } from '@guanmingchiu/sqlparser-ts';
import type { ParserChannel, ParserReply } from './parser-thread.js';

const { port, replied } = workerData as ParserChannel;

function reply(message: ParserReply): void {
  port.postMessage(message);
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
}

await init();
port.on('message', ([dialect, sql]: [DialectName, string]) => {
  try {
    reply({ tree: parse(sql, dialect) });
  } catch (error) {
    // The package gives a syntax error and a crash of its WebAssembly the same class.
    const { message } = error as Error;
    reply(/^sql parser error| at Line: \d/.test(message) ? { error: message } : 'crashed');
  }
});
reply('ready');
