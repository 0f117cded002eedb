import { type Problem, UsageError } from '../../src/base/problem.js';

export function databaseNotEmptyProblem(): Problem {
  return new UsageError('The database already has tables. The demo loads only into an empty one.');
}
