import { posix } from 'node:path';
import type { Who } from '../access/grants/who.js';
import type { KnowledgeEntry } from './entry.js';

/** Something that can have a `who`: a folder or a file (`path` alone), an entry of a file (both), or an upload. */
export interface KnowledgeTarget {
  /** Inside the agent's folder, which is itself `.`. */
  readonly path?: string;
  readonly name?: string;
}

export interface ReaderRule extends KnowledgeTarget {
  readonly who: readonly string[];
  /** It is written in the config or in a file, so the console cannot change it. */
  readonly fixed?: boolean;
}

/** Who may read a target. */
export interface KnowledgeReaders {
  readonly target: KnowledgeTarget;
  /** The `who` in effect. Undefined means the agent's default. */
  readonly who?: readonly string[];
  /** The target's own rule, as opposed to that of a folder above it. */
  readonly rule?: ReaderRule;
  /** Of the target's upload or console rule, if it has one. A change must name it. */
  readonly revision?: string;
}

export interface ReaderRules {
  readersOf(target: KnowledgeTarget): KnowledgeReaders;
  /** The folders, and the files that hold several entries. */
  readonly containers: readonly KnowledgeTarget[];
  /** Rules that name nothing in the folder. */
  readonly orphans: readonly ReaderRule[];
}

export function targetKey({ path, name }: KnowledgeTarget): string {
  return JSON.stringify([path?.normalize('NFC'), name]);
}

export function entryTarget({ kind, file, name }: KnowledgeEntry): KnowledgeTarget {
  return file && kind === 'document' ? { path: file } : { path: file, name };
}

export function configuredReaderRules(byPath: Readonly<Record<string, Who>> = {}): ReaderRule[] {
  return Object.entries(byPath).map(([path, who]) => ({
    path: posix.join('.', path, '.').replace(/\/$/, ''),
    who: [who].flat(),
    fixed: true,
  }));
}

/** The nearest rule counts. Of two rules for one target, the later in `rules` does. */
export function resolveReaderRules(entries: readonly KnowledgeEntry[], rules: readonly ReaderRule[]): ReaderRules {
  const byTarget = new Map(rules.map((rule) => [targetKey(rule), rule]));
  const containers = new Map(
    entries.flatMap((entry) => lineage(entryTarget(entry)).slice(1)).map((each) => [targetKey(each), each]),
  );
  const existing = new Set([...containers.keys(), ...entries.map((entry) => targetKey(entryTarget(entry)))]);
  const orphans = [...byTarget.values()].filter(
    (rule) => rule.path !== undefined && rule.path !== '.' && !existing.has(targetKey(rule)),
  );
  // What an orphan was written for may have been renamed, and would then fall under a wider rule.
  const mayBeRenamed = (target: KnowledgeTarget, rule: ReaderRule | undefined): boolean =>
    orphans.some(
      (orphan) =>
        (orphan.name === undefined ? target.path !== undefined : orphan.path === target.path) &&
        (!rule || lineage(orphan).some((above) => above !== orphan && targetKey(above) === targetKey(rule))),
    );
  return {
    containers: [...containers.keys()].sort().map((key) => containers.get(key) as KnowledgeTarget),
    orphans,
    readersOf(target) {
      const found = lineage(target).map((each) => byTarget.get(targetKey(each)));
      const nearest = found.find(Boolean);
      return { target, rule: found[0], who: mayBeRenamed(target, nearest) ? [] : nearest?.who };
    },
  };
}

/** The target, then each file or folder that holds it. */
function lineage(target: KnowledgeTarget): KnowledgeTarget[] {
  const { path, name } = target;
  if (path === undefined) return [target];
  const parent = name === undefined ? posix.dirname(path) : path;
  return name === undefined && parent === path ? [target] : [target, ...lineage({ path: parent })];
}
