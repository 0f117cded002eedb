import { Problem } from '../../src/base/problem.js';

export function databaseNotEmptyProblem(): Problem {
  return new Problem('bad_request', 'The database already has tables. The demo loads only into an empty one.');
}
