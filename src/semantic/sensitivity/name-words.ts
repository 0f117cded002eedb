import type { Column } from '../../sql/schema.js';

export type Sensitivity = 'personal' | 'secret';

/** Matches whole words, which the name may run together or separate: `idcard`, `id_card`, `IdCard`. */
export const wordPattern = (list: string): RegExp =>
  new RegExp(`(?:^| )(?:${list.trim().split(/\s+/).join('|').replaceAll('_', ' ?')})(?= |$)`);

const secretWords = wordPattern(String.raw`
  \w*pass_word \w*passwd pwd pass_phrase pass_code pass_hash (?:user|login|hashed|encrypted)_pass secrets? credentials?
  (?:access|refresh|auth|api|session|reset)?token (?:api|access|private|secret|signing|encryption|session)_key
  (?:app|client)secret otp totp cvv cvc security_answer (?:recovery|backup)_codes? ^salt$ mi_ma mi_yao kou_ling
`);
const secretChineseWords = /密码|密碼|口令|密钥|密鑰|秘钥|私钥|令牌/;

const personalWords = wordPattern(String.raw`
  (?:tele|cell|mobile|home|work|user|cust|customer|contact)?phone(?:number|num|no)?s? tel(?:no)? msisdn fax whatsapp
  mobile(?:$|_(?:number|num|no)) contact_(?:number|no) \w*e_mail(?:s|address|addr)? mail$ mailbox
  ssn social_security national_(?:id|insurance) passport id_card(?:no)? identity_(?:card|number|num|no) tax_id
  (?:^|(?:user|customer|cust|employee|person|personal|citizen|resident|holder)_)id_(?:number|num|no)
  (?:drivers?|driving)_licen[cs]e (?:bank|credit|debit)_card(?:no)? card_(?:number|num|no) bank_(?:account|acct) iban
  salary salaries wages? compensation (?:base|gross|net|hourly|monthly|annual|total)_pay$ ^pay$ pay_rate
  shou_ji(?:_hao(?:_ma)?)? dian_hua(?:_hao(?:_ma)?)? lian_xi_(?:dian_hua|fang_shi) you_xiang shen_fen_zheng(?:_hao(?:_ma)?)?
  yin_hang_ka(?:_hao)? gong_zi xin_zi xin_shui xin_chou hu_zhao(?:_hao)? sfz sfzh sfzhm sjh sjhm lxdh dhhm yhkh zjhm
`);
const personalChineseWords =
  /手机(?:号|$)|手機(?:號|$)|电话|電話|联系方式|传真|邮箱|郵箱|电子邮件|電子郵件|身份证|身份證|身分證|证件号|护照|银行卡|銀行卡|卡号|银行账[号户]|社保号|工资|工資|薪资|薪資|薪水|薪酬|[年月底时日]薪/;

/**
 * Words that show that a column only describes a sensitive value and does not contain it: `email_opt_in`, `has_phone`,
 * `token_count`.
 */
const metadataPrefixes = /(?:^| )(?:is|has|have|allow|allows|accepts|use|uses|no of|num|number of|count|max tokens) /;
const metadataSuffixes = wordPattern(`
  opt_in opt_out optin optout consent verified confirmed valid enabled subscribed bounced sent opened opens clicks
  count counts cnt type kind status flag at date time expires expiry expiration changed updated required length usage
  used limit brand model os price sales orders revenue campaign template subject domain provider currency grade band
  frequency period promotion service support channel symbol name policy country
`);
export const metadataChineseWords =
  /^是否|(?:类型|状态|数量|次数|时间|日期|品牌|型号|销量|销售额|等级|级别|验证|订阅|归属地|标志|数)$/;

/** Judges the names that are sensitive in any table: contact details, identity numbers, salaries and credentials. */
export function sensitivityOfName({ name, type }: Pick<Column, 'name' | 'type'>): Sensitivity | undefined {
  if (type === 'boolean' || type === 'date' || type === 'datetime') return undefined;
  const bare = withoutNumbering(name);
  if (!metadataChineseWords.test(bare)) {
    if (secretChineseWords.test(bare)) return 'secret';
    if (personalChineseWords.test(bare)) return 'personal';
  }
  const words = englishWords(name);
  if (namesSensitiveValue(words, secretWords))
    return type === 'number' && words.includes('token') ? undefined : 'secret';
  return namesSensitiveValue(words, personalWords) ? 'personal' : undefined;
}

/** `手机2`, or a repeated heading that became `手机_2`, holds what the first column of that name does. */
export function withoutNumbering(name: string): string {
  return name.replace(/[_ ]?(?<!\d)\d{1,3}$/, '');
}

export function englishWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();
}

export function namesSensitiveValue(words: string, pattern: RegExp): boolean {
  const found = pattern.exec(words);
  if (!found) return false;
  const after = words.slice(found.index + found[0].length);
  // The last word decides for `password_reset_token`. `email_id` is a foreign key, not an address.
  if (namesSensitiveValue(after, pattern)) return true;
  return !metadataPrefixes.test(words.slice(0, found.index + 1)) && !metadataSuffixes.test(after) && after !== ' id';
}
