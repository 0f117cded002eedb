import type { TopLevelSpec } from 'vega-lite';
import { z } from 'zod';
import { durationSchema } from '../../base/config-file/duration.js';
import { schemaMessage } from '../../base/config-file/schema-issue.js';
import type { Result } from '../../sql/result.js';

export interface Sandbox {
  readonly kind: 'docker' | 'bubblewrap';
  /**
   * Throws `python_failed` when other code might do better, `result_too_large` for inputs that are cut off or too
   * large, `python_unavailable` when the sandbox itself fails, and the signal's reason.
   */
  run(job: PythonJob): Promise<PythonOutput>;
}

export interface PythonJob {
  readonly code: string;
  readonly inputs: Readonly<Record<string, Result>>;
  readonly signal?: AbortSignal;
  /**
   * Python's error messages can quote cell values. Unless this is set, a failure reports only the exception type and
   * the lines of code.
   */
  readonly valuesInErrors?: boolean;
}

export interface PythonOutput {
  readonly tables: readonly { readonly name: string; readonly result: Result }[];
  readonly charts: readonly TopLevelSpec[];
}

export const sandboxSchema = z
  .strictObject({
    kind: z.enum(['auto', 'docker', 'bubblewrap', 'none']).default('auto'),
    socket: z
      .string()
      .min(1)
      .default(() => /^unix:\/\/(.+)/.exec(process.env.DOCKER_HOST ?? '')?.[1] ?? '/var/run/docker.sock'),
    image: z.string().min(1).default('tabletalk-python'),
    timeout: durationSchema
      .refine((time) => time > 0 && time <= 10 * 60_000, schemaMessage('sandbox_timeout_invalid'))
      .prefault('30s'),
    memoryMb: z.int().min(512).default(1024),
    cpus: z.number().min(0.1).default(1),
    threads: z.int().min(8).default(16),
    outputMb: z.int().min(1).max(64).default(8),
    concurrency: z.int().positive().default(2),
  })
  .prefault({});

export type SandboxSettings = z.infer<typeof sandboxSchema>;

export const pythonPromptRules = `Python has pandas (pd), numpy (np) and matplotlib, and no other package, network or files.
inputs["ID"] is the result of step ID as a typed DataFrame; exact("ID") is the same with Decimal in place of float.
Give results with show_table(name, dataframe) and show_chart(vega_lite_spec, dataframe), at least one; print is lost.
A spec has only title, mark, encoding and layer: shape the data in pandas. Matplotlib figures are shown too.`;
