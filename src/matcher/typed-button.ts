import { normalizeMessage } from '../text/language.js';

/** The buttons that can be asked for in words. */
type TypedButton =
  | { readonly kind: 'explain' | 'double_check' | 'refresh' }
  | { readonly kind: 'export'; readonly format: 'xlsx' | 'csv' }
  | { readonly kind: 'report'; readonly format: 'html' | 'xlsx' }
  | { readonly kind: 'rate'; readonly good: false };

const optionalObject = '(?: (?:this|that|it|the (?:data|table|results?|answer)))?';
const englishFormat = '(?:(?:an? |the )?(?:excel|xlsx|csv|spreadsheet)(?: file)?)';
const chineseFormat = ' ?(?:excel|xlsx|csv) ?(?:文件|表格?)?';
const phrases = {
  export: [
    `(?:export|download)${optionalObject}(?: (?:(?:to|as|in) )?${englishFormat})?`,
    `(?:(?:send|give|get)(?: me)?${optionalObject} )?(?:(?:as|in) )?${englishFormat}`,
    `(?:把这个)?(?:导出|導出|下载)(?:一下|下|一份|这个)?(?:[成为到]?(?:${chineseFormat}|表格|数据|文件))?`,
    `(?:发给?我|给我发?|来|要)(?:一?[份个])?${chineseFormat}`,
  ],
  explain: [`explain${optionalObject}`, '(?:解读|解释)(?:一下|下)?'],
  double_check: [`double[- ]?check${optionalObject}`, '(?:复核|核对)(?:一下|下)?'],
  refresh: [`refresh${optionalObject}`, '刷新(?:一下|下)?'],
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
export function parseTypedButton(text: string, isAnalysis: boolean): TypedButton | undefined {
  const words = normalizeMessage(text);
  const kind = patterns.find(({ pattern }) => pattern.test(words))?.kind;
  if (kind === 'wrong') return { kind: 'rate', good: false };
  if (kind !== 'export') return kind && !isAnalysis ? { kind } : undefined;
  if (isAnalysis) return { kind: 'report', format: /excel|xlsx|csv|spreadsheet|表格/.test(words) ? 'xlsx' : 'html' };
  return { kind, format: words.includes('csv') ? 'csv' : 'xlsx' };
}
