import { readFileSync } from 'node:fs';
import { getEncoding } from 'js-tiktoken';
import { packagePath } from '../../../src/base/package-path.js';
import { shop } from './data.js';
import { count, type Figure, median } from './figure.js';
import { openSite, type Site } from './site.js';

const tokenizer = getEncoding('o200k_base');
const tokensIn = (text: string) => tokenizer.encode(text).length;

/** The prompts of the demo's own questions, where they need the model. */
export async function* prompt(): AsyncIterable<Figure> {
  const lines = readFileSync(packagePath('examples/shop/eval.jsonl'), 'utf8').trim().split('\n');
  const site = await openSite(await shop());
  try {
    const prompts = await promptsFor(
      site,
      lines.flatMap((line) => JSON.parse(line).question ?? []),
    );
    yield tokenFigure('Prompt on the demo', prompts, 26_000);
    let shared = 0;
    while (shared < prompts[0].length && prompts.every((each) => each[shared] === prompts[0][shared])) shared++;
    yield tokenFigure(
      'Prompt on the demo, after the stable prefix',
      prompts.map((each) => each.slice(shared)),
      500,
    );
    const schema = tokensIn(JSON.stringify(site.model.calls[0].body.response_format));
    yield { measure: 'The reply’s JSON schema, sent beside the prompt', figure: `${count(schema)} tokens` };
  } finally {
    await site.close();
  }
}

export async function promptsFor({ model, api }: Site, questions: readonly string[]) {
  model.reset();
  model.otherwise(() => ({ kind: 'cannot', missing: 'Nothing.' }));
  for (const text of questions) await api({ text });
  return model.calls.map((call) => call.prompt);
}

/** Judged by the longest. */
export function tokenFigure(name: string, prompts: readonly string[], limit: number): Figure {
  const tokens = prompts.map(tokensIn);
  const most = Math.max(...tokens);
  const python = prompts[0].includes('pandas') ? ', with the Python rules' : '';
  return {
    measure: `${name} (${prompts.length} questions, o200k${python})`,
    figure: `${count(most)} tokens at most, median ${count(median(tokens))}`,
    ratio: most / limit,
    target: `≤ ${count(limit)}`,
    met: most <= limit,
  };
}
