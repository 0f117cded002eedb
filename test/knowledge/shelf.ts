import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createLog } from '../../src/base/log.js';
import { openKnowledge } from '../../src/knowledge/knowledge.js';
import { openStore } from '../../src/store/store.js';

/** An agent's knowledge, with its folder and its store, for one test. */
export async function openShelf(files: Record<string, string | Uint8Array> = {}, more = {}) {
  const root = mkdtempSync(join(tmpdir(), 'tabletalk-knowledge-'));
  const folder = join(root, 'knowledge');
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) write(name, content);
  const store = await openStore(`sqlite:${join(root, 'state.db')}`, Date.now);
  onTestFinished(async () => {
    await store.close();
    rmSync(root, { recursive: true, force: true });
  });
  const open = (changes = {}) => {
    const opened = openKnowledge({ agent: 'sales', folder, store, log: createLog('silent'), ...more, ...changes });
    return { ...opened, ...opened.readableWith(() => true) };
  };
  const knowledge = open();
  const sources = async (question: string, from = knowledge) =>
    (await from.recall(question)).map(({ source }) => source);
  return { knowledge, folder, store, write, open, sources };
}
