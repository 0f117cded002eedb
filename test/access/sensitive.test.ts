import { expect, it } from 'vitest';
import { columnSensitivity } from '../../src/access/sensitivity/column-sensitivity.js';

const judge = (name: string, { type = 'text', kind = 'table', tables = [] } = {}) =>
  columnSensitivity({ name: 't', kind }, { name, type }, { tables })?.sensitivity;
const misjudged = (names: string, expected?: string) =>
  names
    .trim()
    .split(/\s+/)
    .filter((name) => judge(name) !== expected);

it('guesses personal columns in English, Chinese and pinyin', () => {
  const names = `phone Phone2 phone_number homePhone cell_mobile_number mobile mobile_no user_mobile tel telephone fax email EMail
    email_address owner_email sbCustEmail ssn id_card IDCardNo id_number passport_no bank_card card_number iban salary
    base_salary hourly_wage net_pay pay 手机号 手机 联系电话 邮箱 身份证号 银行卡号 工资 月薪 shoujihao shou_ji_hao lxdh sfzh youxiang gongzi`;
  expect(misjudged(names, 'personal')).toEqual([]);
});

it('guesses secrets', () => {
  const names =
    'password password_hash userPassword passwd pwd token access_token password_reset_token api_key apiKey client_secret salt cvv 密码 登录密码 mima';
  expect(misjudged(names, 'secret')).toEqual([]);
});

it('leaves alone the names that only look like them', () => {
  const names = `email_opt_in email_verified has_phone is_mobile phone_type phone_brand mobile_app email_id emails_sent token_count
    prompt_tokens token_type payment payment_id pay_time pay_amount pay_type total_paid hotel hotel_id intel microphone
    iphone automobile secretary passenger pass_rate compass password_changed_at salt_grams order_id_number paid_no id name
    salary_currency 手机品牌 手机销量 邮箱类型 是否有电话 支付金额 酒店 电话次数`;
  expect(misjudged(names)).toEqual([]);
  expect([judge('email', { type: 'boolean' }), judge('input_token', { type: 'number' })]).toEqual([
    undefined,
    undefined,
  ]);
});

it('lets the model overrule a guess, and carries its word to views', () => {
  const says = (table: string, name: string, sensitive: boolean) => [{ name: table, columns: [{ name, sensitive }] }];
  expect(judge('phone', { tables: says('t', 'phone', false) })).toBeUndefined();
  expect(judge('diagnosis', { tables: says('t', 'diagnosis', true) })).toBe('personal');
  expect(judge('password', { tables: says('t', 'password', true) })).toBe('secret');
  expect(judge('Diagnosis', { kind: 'view', tables: says('other', 'diagnosis', true) })).toBe('personal');
  expect(judge('diagnosis', { tables: says('other', 'diagnosis', true) })).toBeUndefined();
});
