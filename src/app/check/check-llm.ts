import { modelReplySchema, replyJsonSchema } from '../../agent/prompt/model-reply.js';
import type { Log } from '../../base/log.js';
import { Problem, problemDetail } from '../../base/problem.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { type ChatModel, createChatModel } from '../../llm/chat-model.js';
import type { ModelConfig } from '../../llm/model-config.js';
import { type ModelFailureKind, ModelProblem } from '../../llm/model-problem.js';
import { requestVerdict } from '../../llm/moderate.js';
import { parseModelReply } from '../../llm/parse-model-reply.js';
import { createPromptRenderer } from '../../llm/prompt-renderer.js';
import { createTranscriber } from '../../llm/transcribe.js';
import { okItem, runSetupCheck, type SetupCheckContext, type SetupCheckItem } from './check-item.js';

const remedies: Partial<Record<ModelFailureKind | ProblemCategory, string>> = {
  connection: 'Check baseUrl, and that this machine can reach it, through HTTPS_PROXY if it needs one.',
  address: 'Check model and baseUrl (docs/models.md has a line for each vendor).',
  key: 'Check apiKey.',
  permission: 'Check that this key may use this model from this network.',
  credit: 'Add credit to the account.',
  rate: "Check the account's balance and limits.",
  context: "Raise the server's context length to 16384 or more. For Ollama, start it with OLLAMA_CONTEXT_LENGTH=16384.",
  model_timeout: 'Raise timeout if the model is slow to load, or thinks without sending anything.',
  model_cut_off: 'Raise maxTokens or the context length, or turn thinking down in options (docs/models.md).',
  model_unusable: 'Try json: object or json: none, or a stronger model.',
};

/** They bring the prompt to nearly 5,000 tokens, as a large schema with earlier turns can. */
const otherTables = Array.from(
  { length: 180 },
  (_, at) => `archive_${at} (id integer, name text, kind text, status text, owner text, note text, day date)`,
);

/** Goes straight to the role's own model, so that a fallback cannot hide its failure. */
export function checkLlmConnection(
  role: string,
  config: ModelConfig,
  { locate, log }: SetupCheckContext,
): Promise<SetupCheckItem[]> {
  return runSetupCheck(['models', role], locate, async () => {
    await tryModel(role, config, log).catch((error: unknown) => {
      throw error instanceof Problem ? new Error(messageWithRemedy(error)) : error;
    });
    return [okItem(`Model ${role}: ${config.model} answers`)];
  });
}

/** Makes one call of the kind that the role makes in use. Rejects with a `Problem` if it fails. */
export function tryModel(role: string, config: ModelConfig, log: Log): Promise<void> {
  if (role === 'transcription') return tryTranscription(config);
  const model = createChatModel(config);
  if (role === 'moderation') return tryModeration(model, log);
  return role === 'embedding' ? tryEmbedding(model) : tryQuestion(model, log);
}

async function tryModeration(model: ChatModel, log: Log): Promise<void> {
  const { signal } = new AbortController();
  await requestVerdict(model.complete, createPromptRenderer(log), 'How many orders are there?', signal);
}

async function tryTranscription(config: ModelConfig): Promise<void> {
  await createTranscriber(config)({ extension: 'wav', bytes: silentWav() }, new AbortController().signal);
}

/** One second of 16-bit mono silence. */
function silentWav(): Buffer {
  const [rate, headerBytes] = [16_000, 44];
  const wav = Buffer.alloc(headerBytes + 2 * rate);
  wav.write('RIFF');
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.write('WAVEfmt ', 8);
  // The format's length; PCM and one channel; samples and bytes a second; bytes and bits a sample.
  for (const [index, value] of [16, 0x1_0001, rate, 2 * rate, 0x10_0002].entries())
    wav.writeUInt32LE(value, 16 + 4 * index);
  wav.write('data', 36);
  wav.writeUInt32LE(2 * rate, 40);
  return wav;
}

async function tryEmbedding(model: ChatModel): Promise<void> {
  const [vector] = await model.embed(['revenue']);
  if (!vector?.length) throw new ModelProblem(problemDetail('check_no_embedding'), 'address');
}

/** The real prompt and reply format on made-up tables, so that nothing of the company's is sent. */
async function tryQuestion(model: ChatModel, log: Log): Promise<void> {
  const messages = await createPromptRenderer(log)('answer', {
    dialect: 'MySQL',
    maySql: true,
    whole: true,
    stable: ['Tables:', ...otherTables, 'orders (id integer, amount decimal, ordered_on date)'].join('\n'),
    question: 'How many orders are there?',
  });
  const schema = replyJsonSchema({ sql: true, cannot: true, chat: true, help: true }, ['knowledge']);
  const completion = await model.complete({ messages, schema, signal: new AbortController().signal });
  if (!completion.cutOff && !completion.text) throw new Problem('check_reply_empty');
  if (parseModelReply(completion, modelReplySchema).kind !== 'sql') throw new Problem('check_no_query');
}

function messageWithRemedy(problem: Problem): string {
  const { fault, serverMessage } =
    problem instanceof ModelProblem ? problem : { fault: problem.code, serverMessage: undefined };
  const said = serverMessage && (fault === 'connection' ? `Cause: ${serverMessage}.` : `It said: "${serverMessage}"`);
  return [problem.message, said, remedies[fault]].filter(Boolean).join(' ');
}
