import type { StepContext } from '../step-context.js';
import { rowsLook, valuesLook } from './data-looks.js';
import type { Look, LookKind } from './look.js';
import type { LookHandler } from './look-handler.js';
import { knowledgeLook, tablesLook } from './search-looks.js';

const handlers: { readonly [Kind in LookKind]: LookHandler<Extract<Look, { kind: Kind }>> } = {
  values: valuesLook,
  rows: rowsLook,
  tables: tablesLook,
  knowledge: knowledgeLook,
};

export function lookHandlerFor({ kind }: Look): LookHandler<Look> {
  return handlers[kind];
}

export function listOfferedLooks(context: StepContext, prompt: { readonly whole: boolean }): LookKind[] {
  return (Object.keys(handlers) as LookKind[]).filter((kind) => handlers[kind].isOffered(context, prompt));
}
