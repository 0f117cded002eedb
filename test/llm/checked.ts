import { modelSchema } from '../../src/config/config.js';
import { createLog } from '../../src/log.js';
import type { Bench } from '../../src/workspace/check/item.js';
import { modelItems } from '../../src/workspace/check/model.js';

/** What `check` prints for one model. */
export async function checked(config: object) {
  const locate = ({ message }: { message: string }) => ({ file: 'tabletalk.yaml', message });
  const bench = { locate, log: createLog('silent') } as unknown as Bench;
  const [item] = await modelItems('default', modelSchema.parse(config), bench);
  return item.text;
}
