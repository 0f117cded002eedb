import type { SetupCheckContext } from '../../src/app/check/check-item.js';
import { checkLlmConnection } from '../../src/app/check/check-llm.js';
import { createLog } from '../../src/base/log.js';
import { modelConfigSchema } from '../../src/llm/model-config.js';

/** What `check` prints for one model. */
export async function checked(config: object) {
  const locate = ({ message }: { message: string }) => ({ file: 'tabletalk.yaml', message });
  const bench = { locate, log: createLog('silent') } as unknown as SetupCheckContext;
  const [item] = await checkLlmConnection('default', modelConfigSchema.parse(config), bench);
  return item.text;
}
