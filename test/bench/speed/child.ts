import { fork } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../../src/base/package-path.js';
import { scratch } from './data.js';

/** One of the scripts beside this file, as a process of plain Node that answers each message with one. */
export async function startChild(script: string, args: string[]) {
  const child = fork(packagePath('test/bench/speed', script), args, {
    execArgv: [],
    env: { PATH: process.env.PATH, HOME: scratch },
  });
  const ended = once(child, 'exit');
  const reply = async () => {
    const [message] = await Promise.race([once(child, 'message'), ended.then(() => [])]);
    if (!message) throw new Error(`${script} has ended.`);
    return message;
  };
  return {
    pid: child.pid as number,
    greeting: await reply(),
    ask(message: object) {
      child.send(message);
      return reply();
    },
    async close() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}
