import { unitOf } from '../datasources/column-unit.js';
import type { Column } from '../datasources/schema.js';
import { nameSays, wordsOf } from '../results/column-names.js';

/**
 * What a column's name says its numbers are. An `amount` adds up; a `reading`, such as a price, does not;
 * a `label` only names something.
 */
export type NumberRole = 'amount' | 'reading' | 'unsure' | 'label';

const label =
  /\b(uuid|guid|index|idx|seq|serial|row|line|version|postal|lat|latitude|lng|lon|longitude|flag|ean|upc|barcode|account|date|dt|period|floor|gender|sex|category|group|region|store|dept|department)$|^(is|has) |^(column|unnamed)( \d+)?$|^$|^是否|(经度|纬度|条码|版本|日期|期间|账期|楼层|性别|类别|部门|门店|科目)$/;
const calendar =
  /^((fiscal|calendar|order|birth|hire|model|release) )?(year|yr|fy)\b(?! to)|\b(year|yr|fy)$|(年份|年度|财年|年月|月份)$|^年$/;
const total = /^total (price|value)$|\b(line|order|extended) (total|price)$|总价/;
/** A level at one moment, which the next day's row repeats, or a figure that already holds earlier rows. */
const level =
  /\b(balance|stock|inventory|on hand|headcount|followers|subscribers|active|mrr|arr|ytd|mtd|qtd|to date|remaining|lifetime|unit|each|limit|index|level|nps|speed|height)\b|余额|库存|结存|存量|期末|期初|在职|粉丝|活跃|[日月周]活|单位|[单客]价|售价|定价|进价|价$|指数|系数|分数|总分|剩余|得分|成绩|温度|气温|身高|体重|额度|折扣$|\bdiscount$/;
const flow =
  /\b(amount|amt|revenues?|sales|turnover|gmv|costs?|cogs|profit|income|spen[dt]|spending|expenses?|fees?|tax|freight|shipping|refunds?|payments?|paid|commission|bonus|budget|debit|credit|quantity|qty|units|sold|volume|count|cnt|orders|items|clicks|impressions|views|visits|sessions|downloads|installs|signups|conversions|leads|calls|tickets|returns|hours|(sub)?total)( (in )?(usd|cny|rmb|eur|gbp|jpy|cents|\d+|q\d|target|actual|due|value|ordered|shipped))?$|^(number of|num) |(额|收入|营收|销售|业绩|利润|毛利|成本|费|费用|支出|税|款|预算|奖金|提成|佣金|数量|[销产单货问览击光载]量|[单件笔次击]数|工时|合计|小计|总计)$/;

export function numberRole(column: Column): NumberRole {
  const name = withoutUnit(column.name);
  const words = wordsOf(name);
  const isFlow = flow.test(words) || total.test(words);
  if (unitOf(column) === '%' || nameSays(column.name, 'ratio')) return 'reading';
  if (calendar.test(words) && !isFlow && !nameSays(name, 'duration')) return 'label';
  if (total.test(words)) return 'amount';
  if (nameSays(column.name, 'notSummable') || /\/|每/.test(column.name) || level.test(words))
    return nameSays(name, 'identifier') || words === 'index' ? 'label' : 'reading';
  if (nameSays(name, 'identifier') || label.test(words)) return 'label';
  if (nameSays(name, 'calendarPart') || nameSays(name, 'level')) return isFlow ? 'unsure' : 'label';
  return isFlow ? 'amount' : 'unsure';
}

/** "Amount" for "Amount (USD)", and for the `amount_2` that a repeated header becomes. */
export function withoutUnit(name: string): string {
  return name.replace(/(?<=.)(?: ?[(（[][^()（）]*[)）\]])?(?:_\d)?$/, '');
}

/** Whether a date of this name does not say when its row happened. */
export function isNoEvent(name: string): boolean {
  return /birth|\bdob\b|expir|due|deadline|updated|modified|生日|出生|到期|有效期|截止|更新|修改/i.test(name);
}
