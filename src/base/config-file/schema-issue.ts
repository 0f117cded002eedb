import { z } from 'zod';
import { findClosestMatch } from '../closest-match.js';
import {
  type PlainProblemCode,
  Problem,
  type ProblemArguments,
  type ProblemMessage,
  problemDetail,
  problemMessage,
} from '../problem.js';
import type { ProblemDetail } from '../problems/definition.js';
import type { ConfigMistake } from './diagnostic.js';

const detailPrefix = 'problem:';

const expectedTypeCodes: Readonly<Record<string, PlainProblemCode | undefined>> = {
  boolean: 'expected_boolean',
  number: 'expected_number',
  array: 'expected_list',
  object: 'expected_map',
};

/** A schema's own message. Zod carries only a string, so the code travels as JSON: read it with `issueMessage`. */
export function schemaMessage(...cause: ProblemArguments): string {
  return encode([problemDetail(...cause)]);
}

export function issueMessage(issue: z.core.$ZodIssue): ProblemMessage {
  return problemMessage(decode(issue)[0] ?? builtInIssueDetail(issue));
}

/** An issue about several unknown keys becomes one mistake for each. */
export function issueMistakes(issue: z.core.$ZodIssue): ConfigMistake[] {
  if (issue.code !== 'unrecognized_keys') return [{ path: issue.path, ...issueMessage(issue) }];
  const details = decode(issue);
  return issue.keys.map((key, index) => ({
    path: [...issue.path, key],
    ...problemMessage(details[index] ?? builtInIssueDetail(issue)),
  }));
}

export function invalidInputProblem({ issues }: z.ZodError): Problem {
  return new Problem('input_invalid', { causes: issues.map((issue) => issueMessage(issue).detail) });
}

/** A zod error map that tells how to write the value in YAML. */
export function yamlIssueMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') {
    if (issue.input === undefined) return schemaMessage('key_required');
    if (issue.input === null) return schemaMessage('key_has_no_value');
    if (issue.expected === 'string' && typeof issue.input !== 'object') return schemaMessage('expected_text');
    const code = expectedTypeCodes[issue.expected];
    return code && schemaMessage(code);
  }
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  return encode(
    issue.keys.map((key) => {
      const suggestion = findClosestMatch(key, known);
      return suggestion === undefined
        ? problemDetail('key_unknown', { known: known.join(', ') })
        : problemDetail('key_misspelled', { suggestion });
    }),
  );
}

/** English keeps zod's own sentence, as `text`. Other languages are worded from the issue's fields. */
function builtInIssueDetail(issue: z.core.$ZodIssue): ProblemDetail {
  const text = issue.message;
  if (issue.code === 'invalid_type') return problemDetail('value_type_wrong', { text, expected: issue.expected });
  if (issue.code === 'invalid_value')
    return problemDetail('value_not_an_option', { text, options: issue.values.map(String).join(', ') });
  if (issue.code === 'invalid_format' && issue.format === 'url') return problemDetail('value_not_a_url', { text });
  if (issue.code === 'invalid_format' && issue.format === 'email') return problemDetail('value_not_an_email', { text });
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return problemDetail('value_invalid', { text });
  const isSmall = issue.code === 'too_small';
  const limit = Number(isSmall ? issue.minimum : issue.maximum);
  return issue.origin === 'number' || issue.origin === 'int'
    ? problemDetail(isSmall ? 'value_too_small' : 'value_too_big', { text, limit, inclusive: issue.inclusive ?? true })
    : problemDetail(isSmall ? 'value_too_short' : 'value_too_long', { text, limit });
}

function encode(details: readonly ProblemDetail[]): string {
  return detailPrefix + JSON.stringify(details);
}

function decode({ message }: z.core.$ZodIssue): ProblemDetail[] {
  return message.startsWith(detailPrefix) ? JSON.parse(message.slice(detailPrefix.length)) : [];
}
