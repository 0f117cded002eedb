import { ConfigError } from '../config/diagnostic.js';
import { Problem, type ProblemCode } from '../problem.js';

export type Reason =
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
  | 'not_in_effect';

/** One thing wrong with a form: a reason of the console's own, or the words of whatever checked the field. */
export type Fault = { readonly field?: string; readonly line?: number } & (
  | { readonly reason: Reason; readonly subject?: string }
  | { readonly message: string; readonly code?: ProblemCode }
);

/** Why what an admin entered was not taken. */
export class Refusal extends Problem {
  constructor(readonly faults: readonly Fault[]) {
    super('bad_request', 'The form was refused.');
  }
}

export function refusal(reason: Reason, field?: string, subject?: string): Refusal {
  return new Refusal([{ reason, field, subject }]);
}

/** The faults behind an expected failure. A bug is thrown on. */
export function faultsOf(error: unknown, field?: string): readonly Fault[] {
  if (error instanceof Refusal) return error.faults;
  if (error instanceof Problem) return [{ field, message: error.message, code: error.code }];
  if (!(error instanceof ConfigError)) throw error;
  return error.diagnostics.map(({ file, line, message }) =>
    file === field ? { field, line, message } : { message: `${file}:${line}: ${message}` },
  );
}
