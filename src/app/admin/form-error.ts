import { ConfigError } from '../../base/config-file/diagnostic.js';
import { Problem, type ProblemMessage, problemMessage } from '../../base/problem.js';

export type FormIssueReason =
  | 'required'
  | 'bad_name'
  | 'taken'
  | 'missing'
  | 'in_file'
  | 'in_use'
  | 'bound'
  | 'no_key'
  | 'own_store'
  | 'relative_path'
  | 'not_data_file'
  | 'too_large'
  | 'bad_date'
  | 'bad_person'
  | 'not_yours'
  | 'too_late'
  | 'repeated'
  | 'changed_since'
  | 'needs_approval'
  | 'stale_save'
  | 'stale_save_deleted'
  | 'not_in_effect';

/** One error in a form: either a reason code of the console, or the message from the field's validator. */
export type FormIssue = {
  readonly field?: string;
  readonly line?: number;
  /** Where it is in the field's YAML. */
  readonly path?: readonly PropertyKey[];
  /** The admin may save all the same, by sending the form again with `confirmed`. */
  readonly isWarning?: boolean;
} & ({ readonly reason: FormIssueReason; readonly subject?: string } | ProblemMessage);

/** Thrown when an admin's form is invalid. */
export class FormError extends Problem {
  constructor(readonly faults: readonly FormIssue[]) {
    super('form_refused');
  }
}

export function formError(reason: FormIssueReason, field?: string, subject?: string): FormError {
  return new FormError([{ reason, field, subject }]);
}

export function isStaleError(error: unknown): boolean {
  return error instanceof Problem && error.detail.code === 'changed_meanwhile';
}

export function hasIssue(issues: readonly FormIssue[], reason: FormIssueReason): boolean {
  return issues.some((issue) => 'reason' in issue && issue.reason === reason);
}

/** Converts an expected error to form issues. Any other error is a bug and is rethrown. */
export function toFormIssues(error: unknown, field?: string): readonly FormIssue[] {
  if (error instanceof FormError) return error.faults;
  if (error instanceof Problem) return [{ field, ...problemMessage(error.detail) }];
  if (!(error instanceof ConfigError)) throw error;
  return error.diagnostics.map(({ file, line, message, detail, mistake }) =>
    file === field
      ? { field, line, path: mistake?.path, message, detail }
      : problemMessage('at_line', { file, line, cause: detail }),
  );
}
