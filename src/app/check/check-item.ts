import type { Directory } from '../../access/people/directory.js';
import type { PeopleService } from '../../access/people/people.js';
import { ConfigError, type ConfigMistake, type Diagnostic } from '../../base/config-file/diagnostic.js';
import { Problem, usageMessage } from '../../base/problem.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { Workspace, WorkspaceDependencies } from '../workspace/workspace.js';

export interface SetupCheckItem {
  readonly level: 'ok' | 'note' | 'warning' | 'error';
  readonly text: string;
  /** What the text lists. There may be thousands. */
  readonly names?: readonly string[];
}

/** The services that checks use. There is no worker, so a check never takes turns from a running server. */
export interface SetupCheckContext
  extends Pick<WorkspaceDependencies, 'openDriver' | 'now' | 'log'>,
    Pick<LoadedConfig, 'locate'> {
  readonly workspace: Workspace;
  readonly people: PeopleService;
  /** By bot name. Undefined for a bot whose credentials failed. */
  readonly directories: Promise<ReadonlyMap<string, Directory | undefined>>;
}

const fixHints: Partial<Record<ProblemCategory, string>> = {
  database_unreachable: 'Check the URL, and that this machine can reach what it names.',
  database_login: 'Check them in the URL, where @ : / ? # in a password are percent-encoded.',
  database_missing: 'Check its name at the end of the URL.',
  database_denied: 'Grant the account SELECT.',
};

/** Runs one check. If it fails, the failure is placed at `path` in the config. */
export async function runSetupCheck(
  path: ConfigMistake['path'],
  locate: SetupCheckContext['locate'],
  check: () => Promise<SetupCheckItem[]>,
): Promise<SetupCheckItem[]> {
  try {
    return await check();
  } catch (error) {
    return errorItems(
      error instanceof ConfigError ? error.diagnostics : [locate({ path, ...usageMessage(messageWithFixHint(error)) })],
    );
  }
}

export function messageWithFixHint(error: unknown): string {
  const hint = error instanceof Problem && fixHints[error.code];
  return `${(error as Error).message}${hint ? ` ${hint}` : ''}`;
}

export function errorItems(diagnostics: readonly Diagnostic[]): SetupCheckItem[] {
  return diagnostics.map((diagnostic) => ({ level: 'error', text: new ConfigError([diagnostic]).message }));
}

export function okItem(text: string): SetupCheckItem {
  return { level: 'ok', text };
}

export function formatCountWithNoun(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
