import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Liquid, Template } from 'liquidjs';
import type { Log } from '../log.js';
import { packagePath } from '../package-path.js';
import type { Message } from './chat-model.js';

/** Renders `prompts/<task>.md`, or the agent's own file of that name in `folder`. */
export type Prompts = (task: string, variables: object, folder?: string) => Promise<Message[]>;

/** Above this line a template is the system message, which stays the same from question to question. */
const divider = /<!-- user -->\r?\n/;
/** A line that holds only a tag leaves no empty line. Liquid's own trimming would also eat spaces within a line. */
const loneTag = /^[ \t]*(\{%[^%]*%\})[ \t]*\r?\n/gm;

export function openPrompts(log: Log): Prompts {
  const known = new Map<string, { changed: number; parts: Template[][] }>();
  let engine: Promise<Liquid> | undefined;

  function partsOf(liquid: Liquid, file: string): Template[][] {
    const changed = statSync(file).mtimeMs;
    const last = known.get(file);
    if (last?.changed === changed) return last.parts;
    let parts = last?.parts;
    try {
      parts = new TextDecoder()
        .decode(readFileSync(file))
        .replace(loneTag, '$1')
        .split(divider, 2)
        .map((text) => liquid.parse(text, file));
    } catch (error) {
      if (!parts) throw error;
      log.error({ err: error }, 'A prompt edit is broken; the last good version is still used');
    }
    known.set(file, { changed, parts });
    return parts;
  }

  return async (task, variables, folder) => {
    engine ??= import('liquidjs').then(({ Liquid }) => new Liquid({ strictFilters: true, jsTruthy: true }));
    const liquid = await engine;
    const own = folder && join(folder, `${task}.md`);
    const parts = partsOf(liquid, own && existsSync(own) ? own : packagePath('prompts', `${task}.md`));
    return parts.map((part, index) => ({
      role: index === parts.length - 1 ? 'user' : 'system',
      content: String(liquid.renderSync(part, variables)).trim(),
    }));
  };
}
