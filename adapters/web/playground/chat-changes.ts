import { createLock } from '../../../src/base/lock.js';
import type { Log } from '../../../src/base/log.js';
import { runPeriodically } from '../../../src/base/run-periodically.js';
import type { PlaygroundChats } from './chats.js';

/** Tells this process's pages when someone's chats change, whichever process changed them. */
export interface ChatChanges {
  /** Calls back soon, and after each change. Returns a function that unsubscribes. */
  watch(personIds: readonly string[], onChange: () => void): () => void;
  /** Looks now, after a change in this process. */
  check(): void;
  stop(): Promise<void>;
}

interface ChatWatcher {
  readonly personIds: readonly string[];
  readonly onChange: () => void;
  seen?: string;
}

const pollMs = 500;

/** One query serves all the open pages, and there is none while no page is open. */
export function watchChatChanges(chats: PlaygroundChats, log: Log): ChatChanges {
  const watchers = new Set<ChatWatcher>();
  const runExclusive = createLock();

  async function poll(): Promise<void> {
    const current = [...watchers];
    if (current.length === 0) return;
    const revisions = await chats.revisions([...new Set(current.flatMap(({ personIds }) => personIds))]);
    for (const watcher of current) {
      const revision = watcher.personIds.map((id) => revisions.get(id)).join();
      if (revision === watcher.seen || !watchers.has(watcher)) continue;
      watcher.seen = revision;
      watcher.onChange();
    }
  }
  // The periodic poll meets the same error, and logs it.
  const check = (): void => void runExclusive(poll).catch(() => {});

  return {
    check,
    watch(personIds, onChange) {
      const watcher = { personIds, onChange };
      watchers.add(watcher);
      check();
      return () => void watchers.delete(watcher);
    },
    stop: runPeriodically(pollMs, () => runExclusive(poll), log),
  };
}
