/** What a column's name says about it. Each pattern is tested on the name's lower-case words. */
const columnNameHints = {
  aggregate:
    /\b(sum|total|count|cnt|avg|average|mean|median|number of|num of)\b|^(num|n) |总|合计|平均|数$|数量|量$|额$/,
  quantity:
    /\b(amount|amt|revenue|sales|gmv|price|cost|profit|value|balance|income|spen[dt]|population|gdp|size|bytes|quantity|qty|volume|assets|cap)\b|金额|收入|利润|成本|价|人口|市值/,
  ratio:
    /\b(rate|ratio|pct|percent|percentage|share|proportion|margin|growth|yoy|mom|ctr|cvr|roi)\b|%|率|比$|比例|比重|份额/,
  share: /\b(share|proportion|pct|percent|percentage)\b|%|占比|比例|比重|份额|百分比/,
  notSummable:
    /\b(avg|average|mean|median|min|max|minimum|maximum|highest|lowest|per|distinct|unique|uv|dau|mau|aov|arpu|price|score|rating|age|cumulative|running|stddev|variance|temperature)\b|均|最|中位|单价|价格|累计|去重|评分|年龄/,
  identifier:
    /(?<!\b(pre|post|un|re|over|under)?pa|val|\bvo|\bb|gr|\bm|liqu|hybr|andro|cov|\bk)id$|\b(no|code|key|number|sku|zip|zipcode|postcode|phone|mobile|tel|fax|isbn|ssn|rank|ranking|rn|timestamp|at)$|号$|号码|代码|编码|电话|手机|邮编|排名|名次/,
  calendarPart: /\b(hour|month|quarter|week|weekday|dow|day|day of \w+)$|^(小时|时段|月|月份|季度|周|周次|星期|日)$/,
  level: /\b(age|rating|stars|level|grade|tier|status|type|bucket|band|class)$|(年龄|评分|星级|等级|级别|状态|类型)$/,
  duration: /\b(per|last|this|previous|prev|next|current|days|months|years)\b|[去今上本每][年月周日]/,
  year: /\b(year|yr|fy|yyyy)\b|年份|年度|财年|年$/,
  quarter: /\b(quarter|qtr)\b|季/,
  month: /\b(month|mon|ym|yyyymm|yearmonth)\b|月/,
  week: /\b(week|wk|yearweek)\b|周/,
  day: /\b(date|day|dt|ds|yyyymmdd|at|birthday)\b|日|天/,
} as const;

type ColumnNameHint = keyof typeof columnNameHints;

export function columnNameSuggests(name: string, hint: ColumnNameHint): boolean {
  return columnNameHints[hint].test(columnNameToWords(name));
}

/** `totalRevenue`, `total_revenue` and `SUM(revenue)` as lower-case words. */
export function columnNameToWords(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\p{N}%]+/gu, ' ')
    .trim()
    .toLowerCase();
}
