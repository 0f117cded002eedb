import { z } from 'zod';
import type { PythonJob, SandboxSettings } from './sandbox.js';

export const pythonFailureSchema = z.object({
  /** The exception's class, then its bases. */
  kinds: z.array(z.string().max(100)).max(20),
  message: z.string().max(2000),
  /** Line numbers in the submitted code, outermost first. */
  lines: z.array(z.int()).max(3),
});

/** Code could name an exception class after a cell value, so when values are hidden only these names are reported. */
const knownExceptionNames =
  /^(Arithmetic|Assertion|Attribute|FileNotFound|Import|Indentation|Index|Key|LinAlg|Memory|Merge|ModuleNotFound|Name|NotImplemented|OS|Overflow|Permission|Recursion|Runtime|Syntax|Type|Value|ZeroDivision)Error$/;

/** The lines are quoted from our own copy of the code. */
export function formatTraceback(
  { kinds, message, lines }: z.infer<typeof pythonFailureSchema>,
  { code, valuesInErrors }: PythonJob,
  { memoryMb }: SandboxSettings,
): string {
  const source = code.split(/\r\n|\r|\n/);
  const frames = lines.flatMap((line) => source[line - 1]?.trim().slice(0, 160).replace(/^/, `line ${line}: `) ?? []);
  const kind = kinds.find((name) => knownExceptionNames.test(name)) ?? 'Exception';
  const cause =
    kind === 'MemoryError'
      ? `MemoryError: the memory limit is ${memoryMb} MB.`
      : valuesInErrors
        ? `${kinds[0]}: ${message.slice(0, 400)}`
        : kind;
  return [...frames, cause].join('\n');
}
