import { z } from 'zod';
import { problemDetail } from '../base/problem.js';
import type { ModelConfig } from './model-config.js';
import { createModelConnection } from './model-connection.js';
import { ModelProblem, toModelProblem } from './model-problem.js';

export interface Audio {
  /** Servers tell the format by it: `ogg`, `m4a`, `webm` or `wav`. */
  readonly extension: string;
  readonly bytes: Uint8Array;
}

export interface Transcript {
  readonly text: string;
  /** Zero from a model that is paid by the second. */
  readonly promptTokens: number;
  readonly completionTokens: number;
}

export type Transcribe = (audio: Audio, signal: AbortSignal) => Promise<Transcript>;

const transcriptionSchema = z.object({
  text: z.string(),
  usage: z.object({ input_tokens: z.int().optional(), output_tokens: z.int().optional() }).nullish(),
});

/** One speech-to-text model on any server with OpenAI's `/audio/transcriptions`. */
export function createTranscriber(config: ModelConfig): Transcribe {
  const connection = createModelConnection(config);
  return async (audio, signal) => {
    const request = await encodeForm(config, audio);
    const reply = await connection(signal, (client, signal) =>
      client.post('/audio/transcriptions', { ...request, signal }),
    ).catch((error: unknown) => {
      signal.throwIfAborted();
      throw toModelProblem(error, config.apiKey);
    });
    const { text, usage } = transcriptionSchema.safeParse(reply).data ?? {};
    if (text === undefined) throw new ModelProblem(problemDetail('transcript_invalid'), 'address');
    return { text, promptTokens: usage?.input_tokens ?? 0, completionTokens: usage?.output_tokens ?? 0 };
  };
}

/** The SDK would hand Node's own `FormData` to undici's `fetch`, which takes only its own. */
async function encodeForm(
  { model, options }: ModelConfig,
  { extension, bytes }: Audio,
): Promise<{ body: ArrayBuffer; headers: Headers }> {
  const form = new FormData();
  for (const [name, value] of Object.entries({ model, ...options }))
    form.set(name, typeof value === 'string' ? value : JSON.stringify(value));
  const type = `audio/${extension === 'm4a' ? 'mp4' : extension}`;
  form.set('file', new Blob([new Uint8Array(bytes)], { type }), `voice.${extension}`);
  const encoded = new Response(form);
  return { body: await encoded.arrayBuffer(), headers: encoded.headers };
}
