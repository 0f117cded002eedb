import { bare } from '../language.js';
import type { Action } from './reply.js';

const it = '(?: (?:this|that|it|the (?:data|table|results?|answer)))?';
const format = '(?:(?:an? |the )?(?:excel|xlsx|csv|spreadsheet)(?: file)?)';
const chineseFormat = ' ?(?:excel|xlsx|csv) ?(?:文件|表格?)?';
const phrases = {
  export: [
    `(?:export|download)${it}(?: (?:(?:to|as|in) )?${format})?`,
    `(?:(?:send|give|get)(?: me)?${it} )?(?:(?:as|in) )?${format}`,
    `(?:把这个)?(?:导出|導出|下载)(?:一下|下|一份|这个)?(?:[成为到]?(?:${chineseFormat}|表格|数据|文件))?`,
    `(?:发给?我|给我发?|来|要)(?:一?[份个])?${chineseFormat}`,
  ],
  explain: [`explain${it}`, '(?:解读|解释)(?:一下|下)?'],
  double_check: [`double[- ]?check${it}`, '(?:复核|核对)(?:一下|下)?'],
  refresh: [`refresh${it}`, '刷新(?:一下|下)?'],
  wrong: [
    "(?:(?:that|this|it)(?:['’]?s| is| looks| seems) )?(?:wrong|incorrect|not right)",
    '(?:这个?)?(?:数|数字|数据|结果)?(?:不对|错了|有误)',
  ],
};
const patterns = Object.entries(phrases).map(([kind, shapes]) => ({
  kind: kind as keyof typeof phrases,
  pattern: new RegExp(
    `^(?:(?:can|could) you |please |pls |请|麻烦|帮我){0,2}(?:${shapes.join('|')})(?:,? please|,? pls|[吧啊呀])?$`,
  ),
}));

/** The button of the last answer that a message asks for, if that is all it says. An analysis has other buttons. */
export function buttonIn(text: string, ofAnalysis: boolean): Action | undefined {
  const words = bare(text);
  const kind = patterns.find(({ pattern }) => pattern.test(words))?.kind;
  if (kind === 'wrong') return { kind: 'rate', good: false };
  if (kind !== 'export') return kind && !ofAnalysis ? { kind } : undefined;
  return ofAnalysis ? { kind: 'report', format: 'html' } : { kind, format: words.includes('csv') ? 'csv' : 'xlsx' };
}
