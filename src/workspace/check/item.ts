import type { Directory } from '../../access/directory.js';
import type { People } from '../../access/people.js';
import { ConfigError, type Diagnostic, type Mistake } from '../../config/diagnostic.js';
import type { LoadedConfig } from '../../config/load-config.js';
import { Problem, type ProblemCode } from '../../problem.js';
import type { Workspace, WorkspaceParts } from '../workspace.js';

export interface Item {
  readonly level: 'ok' | 'note' | 'warning' | 'error';
  readonly text: string;
  /** What the text lists. There may be thousands. */
  readonly names?: readonly string[];
}

/** What a check works with. It has no worker, so it takes no turn from a running server. */
export interface Bench extends Pick<WorkspaceParts, 'openDriver' | 'now' | 'log'>, Pick<LoadedConfig, 'locate'> {
  readonly workspace: Workspace;
  readonly people: People;
  /** By bot; nothing for one whose credentials failed. */
  readonly directories: Promise<ReadonlyMap<string, Directory | undefined>>;
}

const remedies: Partial<Record<ProblemCode, string>> = {
  database_unreachable: 'Check the URL, and that this machine can reach what it names.',
  database_login: 'Check them in the URL, where @ : / ? # in a password are percent-encoded.',
  database_missing: 'Check its name at the end of the URL.',
  database_denied: 'Grant the account SELECT.',
};

/** Runs one check. If it fails, the failure is placed at `path` in the config. */
export async function attempt(
  path: Mistake['path'],
  locate: Bench['locate'],
  check: () => Promise<Item[]>,
): Promise<Item[]> {
  try {
    return await check();
  } catch (error) {
    return errorItems(
      error instanceof ConfigError ? error.diagnostics : [locate({ path, message: withRemedy(error) })],
    );
  }
}

export function withRemedy(error: unknown): string {
  const remedy = error instanceof Problem && remedies[error.code];
  return `${(error as Error).message}${remedy ? ` ${remedy}` : ''}`;
}

export function errorItems(diagnostics: readonly Diagnostic[]): Item[] {
  return diagnostics.map((diagnostic) => ({ level: 'error', text: new ConfigError([diagnostic]).message }));
}

export function ok(text: string): Item {
  return { level: 'ok', text };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
