import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Liquid, Template } from 'liquidjs';
import type { Log } from '../base/log.js';
import { packagePath } from '../base/package-path.js';
import type { PromptMessage } from './model-request.js';

/** Renders `prompts/<task>.md`, or the agent's own file of that name in `folder`. */
export type PromptRenderer = (task: string, variables: object, folder?: string) => Promise<PromptMessage[]>;

/** The part of a template above this marker is the system message, which is the same for every question. */
const userMessageDivider = /<!-- user -->\r?\n/;
/**
 * Used to remove the line break after a tag that is alone on its line. Liquid's own trimming would also remove spaces
 * within a line.
 */
const tagOnlyLine = /^[ \t]*(\{%[^%]*%\})[ \t]*\r?\n/gm;

export function createPromptRenderer(log: Log): PromptRenderer {
  const templateCache = new Map<string, { changed: number; parts: Template[][] }>();
  let engine: Promise<Liquid> | undefined;

  function loadTemplateParts(liquid: Liquid, file: string): Template[][] {
    const changed = statSync(file).mtimeMs;
    const cached = templateCache.get(file);
    if (cached?.changed === changed) return cached.parts;
    let parts = cached?.parts;
    try {
      parts = new TextDecoder()
        .decode(readFileSync(file))
        .replace(tagOnlyLine, '$1')
        .split(userMessageDivider, 2)
        .map((text) => liquid.parse(text, file));
    } catch (error) {
      if (!parts) throw error;
      log.error({ err: error }, 'A prompt edit is broken; the last good version is still used');
    }
    templateCache.set(file, { changed, parts });
    return parts;
  }

  return async (task, variables, folder) => {
    engine ??= import('liquidjs').then(({ Liquid }) => new Liquid({ strictFilters: true, jsTruthy: true }));
    const liquid = await engine;
    const overridePath = folder && join(folder, `${task}.md`);
    const parts = loadTemplateParts(
      liquid,
      overridePath && existsSync(overridePath) ? overridePath : packagePath('prompts', `${task}.md`),
    );
    return parts.map((part, index) => ({
      role: index === parts.length - 1 ? 'user' : 'system',
      content: String(liquid.renderSync(part, variables)).trim(),
    }));
  };
}
