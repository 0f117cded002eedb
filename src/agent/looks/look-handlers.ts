import { sourceLook } from '../sources/source-look.js';
import type { StepContext } from '../step-context.js';
import { toolLook } from '../tools/tool-look.js';
import { rowsLook, valuesLook } from './data-looks.js';
import type { Look, LookKind } from './look.js';
import type { LookHandler } from './look-handler.js';
import { knowledgeLook, tablesLook } from './search-looks.js';

const handlers: { readonly [Kind in LookKind]: LookHandler<Extract<Look, { kind: Kind }>> } = {
  values: valuesLook,
  rows: rowsLook,
  tables: tablesLook,
  knowledge: knowledgeLook,
  source: sourceLook,
  tool: toolLook,
};

export function lookHandlerFor({ kind }: Look): LookHandler<Look> {
  return handlers[kind];
}

export function listOfferedLooks(context: StepContext, prompt: { readonly whole: boolean }): LookKind[] {
  return (Object.keys(handlers) as LookKind[]).filter((kind) => handlers[kind].isOffered(context, prompt));
}
