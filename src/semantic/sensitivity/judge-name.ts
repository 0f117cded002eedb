import type { Column } from '../../sql/schema.js';
import {
  englishWords,
  metadataChineseWords,
  namesSensitiveValue,
  type Sensitivity,
  sensitivityOfName,
  withoutNumbering,
  wordPattern,
} from './name-words.js';
import { type DataSubject, type NamedTable, subjectOfName, subjectOfTable } from './table-context.js';

interface PersonalKind {
  readonly english: RegExp;
  readonly chinese: RegExp;
  readonly types: readonly Column['type'][];
  /** Left out, it is personal in any table. */
  readonly appliesTo?: (subject: DataSubject | undefined) => boolean;
}

const birthDate = wordPattern(
  'birth_(?:date|day|dt)$ date_of_birth dob$ bday$ ^birth$ ^born(?:_(?:on|at|date))?$ csrq sheng_ri',
);
const birthDateChinese = /出生(?:日期|年月日?|时间)$|生日$/;

const personalKinds: readonly PersonalKind[] = [
  {
    // Street addresses. A city or a postal code is not one.
    english:
      wordPattern(`(?:home|street|mailing|billing|shipping)?addr(?:ess)?(?:_(?:line|detail|full|text|street|one|two))?$
      street(?:_(?:name|line))?$ residence$ di_zhi$ zhu_zhi jtzz jtdz shdz`),
    chinese: /(?:住址|地址|住所|居住地|门牌号)(?:详情|\d)?$/,
    types: ['text'],
    appliesTo: (subject) => subject !== 'business',
  },
  {
    // Contact handles, identity documents and bank accounts.
    english:
      wordPattern(`(?:we_chat|wei_xin|wx|qq|skype|telegram|linked_in)(?:_(?:id|no|num|number|account|handle|hao|name|url))?$
      emergency_contact$ contact_(?:info|details)$ (?:cert|id_doc|id_document|identity_document|visa|permit)_(?:no|num|number)$
      taxpayer_(?:id|identification) nric aadhaar(?:_(?:no|number))? hkid cpf nino (?:social_insurance|medicare|nhs|ni)_(?:no|number)$ national_identity
      (?:payee|beneficiary|alipay|paypal)_(?:account|acct)(?:_(?:no|number))?$ routing_(?:no|number)$ (?:cc|ccard)_(?:num|number)$`),
    chinese:
      /(?:微信号?|QQ号?码?|紧急联系人|(?:支付宝|收款|公积金|社保|微信)[账帐][号户]|银行帐[号户]|(?:驾驶证|驾照|通行证|居住证|军官证|医保)号码?)$/i,
    types: ['text', 'number'],
  },
  {
    english: wordPattern('(?:account|acct)_(?:no|num|number)$ licen[cs]e_(?:no|num|number)$'),
    chinese: /开户账号$/,
    types: ['text', 'number'],
    appliesTo: (subject) => subject === 'staff',
  },
  {
    english:
      wordPattern(`take_home(?:_pay)? (?:overtime|severance|holiday|sick|basic|merit|incentive)_pay$ remuneration severance$
      (?:personal|household|family)_income$ shi_fa(?:_gong_zi)?$ sfgz yfgz`),
    chinese:
      /(?:实发|應發|實發|应发)(?:金额|合计|额)?$|年终奖金?$|绩效奖金?$|加班费$|个税$|个人所得税$|(?:个人|家庭)[年月]?收入$/,
    types: ['text', 'number'],
    // 实发 is also the quantity that was shipped.
    appliesTo: (subject) => subject !== 'sales',
  },
  {
    english: wordPattern('bonus(?:es)?(?:_(?:amount|amt|paid|pay))?$ jiang_jin'),
    chinese: /奖金(?:金额)?$/,
    types: ['text', 'number'],
    appliesTo: (subject) => subject !== 'sales' && subject !== 'person',
  },
  {
    english: wordPattern('(?:annual|yearly|monthly)_income$ ^income$'),
    chinese: /^[年月]收入$/,
    types: ['number'],
    appliesTo: (subject) => subject === 'staff' || subject === 'person',
  },
  {
    english:
      wordPattern(`(?:commission|allowance|deductions?|earnings|stipend|pension|overtime|gross|net|tax)(?:_(?:amount|amt|pct|withheld))$
      commission$ allowance$ deductions?$ earnings$ stipend$ pension$ (?:hourly|daily)_rate$ stock_options$ equity_grant rsus? ^sal$ ^comm$`),
    chinese: /(?:提成|津贴|补贴|补助|扣款|公积金|社保|佣金)(?:金额)?$/,
    types: ['number'],
    appliesTo: (subject) => subject === 'staff',
  },
];

const machineAddress = wordPattern('ip ipv mac web url server host remote contract wallet network memory');
const machineAddressChinese = /(?:ip|mac|url|链接|图片|网页|网站|接口|文件|视频|头像|服务器|下载|回调|访问)地址/i;

/** Whether an address in this column would belong to a place of business or to a machine. */
export function holdsNoHomeAddress(table: NamedTable, name: string): boolean {
  return isMachineAddress(name) || subjectOf(table, name) === 'business';
}

/** Judges a column's name, a phrase from its comment or a JSON key. */
export function judgeName(table: NamedTable, name: string, type: Column['type']): Sensitivity | undefined {
  if (type === 'boolean') return undefined;
  const words = englishWords(name);
  const bare = withoutNumbering(name.replace(/\s*[(（].*$/, ''));
  if (namesSensitiveValue(words, birthDate) || birthDateChinese.test(bare.replace(/^是否.*/, ''))) return 'personal';
  const anywhere = sensitivityOfName({ name, type });
  if (anywhere) return anywhere;
  const isPersonal = personalKinds.some(
    ({ english, chinese, types, appliesTo }) =>
      types.includes(type) &&
      (namesSensitiveValue(words, english) || (chinese.test(bare) && !metadataChineseWords.test(bare))) &&
      (appliesTo?.(subjectOf(table, name)) ?? true),
  );
  return isPersonal && !isMachineAddress(name) ? 'personal' : undefined;
}

function isMachineAddress(name: string): boolean {
  return machineAddress.test(englishWords(name)) || machineAddressChinese.test(name);
}

/** The column's own words come first: `orders.store_address`, `stores.owner_address`. */
function subjectOf(table: NamedTable, name: string): DataSubject | undefined {
  return subjectOfName(name) ?? subjectOfTable(table);
}
