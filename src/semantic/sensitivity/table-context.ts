import { memoize } from '../../base/memoize.js';
import type { Table } from '../../sql/schema.js';
import { englishWords, wordPattern } from './name-words.js';

/** Who or what a name is about. `business` is a place or an organisation. */
export type DataSubject = 'staff' | 'person' | 'business' | 'sales';

export type NamedTable = Pick<Table, 'name' | 'comment'>;

const subjects: readonly (readonly [DataSubject, english: RegExp, chinese: RegExp])[] = [
  [
    'staff',
    wordPattern(`employees? emps? staffs? payrolls? pay_slips? salary salaries wages? compensations? hr personnel workers?
      teachers? instructors? faculty managers? sales_(?:reps?|person|people) drivers? couriers? doctors? nurses?`),
    /员工|職員|职员|职工|雇员|人事|人员|工资|薪|教师|司机|骑手/,
  ],
  [
    'person',
    wordPattern(`customers? cust clients? users? members? persons? people patients? students? contacts? guests? buyers?
      applicants? candidates? tenants? residents? owners? passengers? recipients? receivers? consignees? profiles? leads?
      home residential residence shipping ship delivery billing bill`),
    /客户|顾客|用户|会员|患者|学生|联系人|个人|家庭|居住|户籍|收货|收件|寄件|配送|邮寄|账单/,
  ],
  [
    'business',
    wordPattern(`stores? shops? warehouses? branch(?:es)? offices? factory factories plants? suppliers? vendors? merchants?
      company companies business(?:es)? organi[sz]ations? schools? campus(?:es)? hotels? restaurants? hospitals? clinics?
      stations? airports? venues? stadiums? sites? outlets? depots? facility facilities departments? dealers? banks? hq
      headquarters? manufacturers? publishers? buildings? museums? cinemas? theaters? parks? locations? courses? class(?:es)?`),
    /门店|店铺|商店|仓库|网点|分店|办公|工厂|供应商|商家|商户|公司|企业|机构|学校|酒店|餐厅|医院|站点|车站|场馆|经营|景点|物业|大楼|[店场院校馆厂]$/,
  ],
  [
    'sales',
    wordPattern(
      'orders? shipments? promotions? promos? coupons? campaigns? loyalty rewards? games? products? plans? deposits? recharges?',
    ),
    /订单|发货|出库|促销|优惠|活动|积分|游戏|商品|充值|赛/,
  ],
];

export function subjectOfName(name: string): DataSubject | undefined {
  const words = englishWords(name);
  return subjects.find(([, english, chinese]) => english.test(words) || chinese.test(name))?.[0];
}

export const subjectOfTable = memoize(
  ({ name, comment = '' }: NamedTable): DataSubject | undefined =>
    subjectOfName(name.slice(name.lastIndexOf('.') + 1)) ?? subjectOfName(comment.slice(0, 40)),
);
