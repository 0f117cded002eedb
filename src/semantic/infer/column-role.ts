import { parseColumnUnit } from '../../datasources/column-unit.js';
import type { Column } from '../../sql/schema.js';
import { columnNameSuggests, columnNameToWords } from '../../text/column-name-hints.js';

/**
 * The kind of number in a column, guessed from its name. An `amount` can be summed. A `reading`, such as a price,
 * cannot. A `label` only identifies something.
 */
export type NumberRole = 'amount' | 'reading' | 'unsure' | 'label';

const labelPattern =
  /\b(uuid|guid|index|idx|seq|serial|row|line|version|postal|lat|latitude|lng|lon|longitude|flag|ean|upc|barcode|account|date|dt|period|floor|gender|sex|category|group|region|store|dept|department)$|^(is|has) |^(column|unnamed)( \d+)?$|^$|^是否|(经度|纬度|条码|版本|日期|期间|账期|楼层|性别|类别|部门|门店|科目)$/;
const yearOrMonthPattern =
  /^((fiscal|calendar|order|birth|hire|model|release) )?(year|yr|fy)\b(?! to)|\b(year|yr|fy)$|(年份|年度|财年|年月|月份)$|^年$/;
const lineTotalPattern = /^total (price|value)$|\b(line|order|extended) (total|price)$|总价/;
/** Point-in-time values, which the next day's row repeats, and cumulative values. */
const nonAdditivePattern =
  /\b(balance|stock|inventory|on hand|headcount|followers|subscribers|active|mrr|arr|ytd|mtd|qtd|to date|remaining|lifetime|unit|each|limit|index|level|nps|speed|height)\b|余额|库存|结存|存量|期末|期初|在职|粉丝|活跃|[日月周]活|单位|[单客]价|售价|定价|进价|价$|指数|系数|分数|总分|剩余|得分|成绩|温度|气温|身高|体重|额度|折扣$|\bdiscount$/;
const additivePattern =
  /\b(amount|amt|revenues?|sales|turnover|gmv|costs?|cogs|profit|income|spen[dt]|spending|expenses?|fees?|tax|freight|shipping|refunds?|payments?|paid|commission|bonus|budget|debit|credit|quantity|qty|units|sold|volume|count|cnt|orders|items|clicks|impressions|views|visits|sessions|downloads|installs|signups|conversions|leads|calls|tickets|returns|hours|(sub)?total)( (in )?(usd|cny|rmb|eur|gbp|jpy|cents|\d+|q\d|target|actual|due|value|ordered|shipped))?$|^(number of|num) |(额|收入|营收|销售|业绩|利润|毛利|成本|费|费用|支出|税|款|预算|奖金|提成|佣金|数量|[销产单货问览击光载]量|[单件笔次击]数|工时|合计|小计|总计)$/;

export function guessNumberRole(column: Column): NumberRole {
  const name = stripUnitSuffix(column.name);
  const words = columnNameToWords(name);
  const isAdditiveName = additivePattern.test(words) || lineTotalPattern.test(words);
  if (parseColumnUnit(column) === '%' || columnNameSuggests(column.name, 'ratio')) return 'reading';
  if (yearOrMonthPattern.test(words) && !isAdditiveName && !columnNameSuggests(name, 'duration')) return 'label';
  if (lineTotalPattern.test(words)) return 'amount';
  if (columnNameSuggests(column.name, 'notSummable') || /\/|每/.test(column.name) || nonAdditivePattern.test(words))
    return columnNameSuggests(name, 'identifier') || words === 'index' ? 'label' : 'reading';
  if (columnNameSuggests(name, 'identifier') || labelPattern.test(words)) return 'label';
  if (columnNameSuggests(name, 'calendarPart') || columnNameSuggests(name, 'level'))
    return isAdditiveName ? 'unsure' : 'label';
  return isAdditiveName ? 'amount' : 'unsure';
}

/** "Amount" for "Amount (USD)", and for the `amount_2` that a repeated header becomes. */
export function stripUnitSuffix(name: string): string {
  return name.replace(/(?<=.)(?: ?[(（[][^()（）]*[)）\]])?(?:_\d)?$/, '');
}

/** Whether the name is that of a date other than the row's event time, such as a birthday or due date. */
export function isNonEventDate(name: string): boolean {
  return /birth|\bdob\b|expir|due|deadline|updated|modified|生日|出生|到期|有效期|截止|更新|修改/i.test(name);
}
