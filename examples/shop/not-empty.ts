import { Problem } from '../../src/problem.js';

export function notEmpty(): Problem {
  return new Problem('bad_request', 'The database already has tables. The demo loads only into an empty one.');
}
