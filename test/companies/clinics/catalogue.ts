// Clinics, people, price list and the other small tables.
import type { Warehouse } from '../warehouse.js';
import { personName } from './chance.js';
import { dateOf, dayAt } from './days.js';

export const clinics = (
  [
    ['上海静安店', "Jing'an", '上海', '华东', 18, 9, '2018-05-12'],
    ['上海浦东店', 'Pudong', '上海', '华东', 13, 7, '2020-09-01'],
    ['杭州西湖店', 'West Lake', '杭州', '华东', 11, 6, '2021-04-18'],
    ['北京朝阳店', 'Chaoyang', '北京', '华北', 15, 8, '2019-08-08'],
    ['北京海淀店', 'Haidian', '北京', '华北', 9, 5, '2023-03-15'],
    ['深圳南山店', 'Nanshan', '深圳', '华南', 17, 8, '2020-11-20'],
    ['广州天河店', 'Tianhe', '广州', '华南', 10, 6, '2022-06-06'],
    ['成都高新店', 'Gaoxin', '成都', '西南', 7, 5, '2026-03-01'],
    ['培训测试店', 'Training', '上海', '华东', 1, 1, '2024-01-01'],
  ] as const
).map(([name, english, city, region, weight, chairs, opened], at) => {
  return { id: 101 + at, name, english, city, region, weight, chairs, opened: dayAt(opened), isTest: at === 8 };
});
export type Clinic = (typeof clinics)[number];
export const openOn = (day: number) => clinics.filter(({ opened }) => opened <= day);
export const realOn = (day: number) => openOn(day).filter(({ isTest }) => !isTest);

export const doctors = clinics.flatMap((clinic, at) =>
  ['D', 'D', 'D', 'E', 'E'].map((dept, seat) => {
    const id = at * 5 + seat + 1;
    const joined = Math.max(clinic.opened, id % 15 === 2 ? 60 + id * 7 : -200 - id * 23);
    return { id, clinic, dept, joined, left: id % 10 === 3 ? 150 + id * 8 : null, weight: 2 + ((id * 7) % 4) };
  }),
);
export const doctorsOn = (clinic: Clinic, day: number) =>
  doctors.filter((doctor) => doctor.clinic === clinic && doctor.joined <= day && day < (doctor.left ?? Infinity));

const staff = clinics.flatMap((clinic, at) =>
  ['店长', '咨询师', '咨询师', '护士', '护士', '护士', '护士', '前台'].map((post, seat) => {
    return { id: 5001 + at * 8 + seat, clinic, post };
  }),
);
export const consultantsOf = (clinic: Clinic) => staff.filter((one) => one.clinic === clinic && one.post === '咨询师');

export const items = (
  [
    ['D', '口腔检查', '基础口腔', 80, 14],
    ['D', '超声洁牙', '基础口腔', 380, 24],
    ['D', '树脂补牙', '基础口腔', 560, 17],
    ['D', '根管治疗', '基础口腔', 2200, 7],
    ['D', '拔智齿', '基础口腔', 1200, 7],
    ['D', '涂氟', '儿童齿科', 260, 6],
    ['D', '窝沟封闭', '儿童齿科', 320, 4],
    ['D', '全瓷冠', '修复美白', 4200, 5],
    ['D', '冷光美白', '修复美白', 2400, 3],
    ['D', '标准种植牙', '种植', 7800, 3],
    ['D', '高端种植牙', '种植', 14_800, 1.5],
    ['D', '隐形矫正', '正畸', 29_800, 1.2],
    ['D', '金属托槽矫正', '正畸', 15_800, 1],
    ['E', '医学验光', '视光', 150, 30],
    ['E', '框架配镜', '视光', 1300, 20],
    ['E', '角膜塑形镜', '视光', 9800, 4],
    ['E', '干眼治疗', '眼病', 680, 20],
    ['E', '眼底检查', '眼病', 300, 16],
    ['E', '白内障手术', '眼病', 12_000, 2],
    ['E', '全飞秒', '屈光手术', 17_800, 3],
    ['E', 'ICL晶体植入', '屈光手术', 31_000, 1],
  ] as const
).map(([dept, name, category, yuan, weight], at) => ({
  code: `${dept}${301 + at}`,
  dept,
  name,
  category,
  yuan,
  weight,
}));

export const channels = (
  [
    ['美团点评', '付费', 26, 620],
    ['抖音', '付费', 22, 760],
    ['小红书', '付费', 14, 430],
    ['百度', '付费', 12, 900],
    ['老客转介绍', '自然', 12, 0],
    ['公众号', '自然', 9, 0],
    ['企业合作', '合作', 5, 0],
    ['自然到店', '自然', 0, 0],
  ] as const
).map(([name, kind, weight, dailyYuan], at) => ({ id: at + 1, name, kind, weight, dailyYuan }));

export const insurers = ['城镇医保', '澄海健康险', '远岫人寿', '狮湾国际医疗', '禾康养老'].map((name, at) => {
  return { id: at + 1, name, weight: [8, 5, 3, 3, 1][at], daysToPay: [30, 25, 45, 70, 50][at] };
});

export const supplies = (
  [
    ['标准种植体', '种植耗材', '颗', 950, 4],
    ['高端种植体', '种植耗材', '颗', 2300, 2],
    ['骨粉', '种植耗材', '瓶', 780, 2],
    ['托槽套装', '正畸耗材', '套', 1100, 2],
    ['光固化树脂', '口腔材料', '支', 180, 8],
    ['根管锉', '口腔材料', '板', 120, 8],
    ['麻醉剂', '药品', '盒', 260, 6],
    ['人工泪液', '药品', '盒', 45, 18],
    ['镜片', '眼科耗材', '副', 240, 10],
    ['人工晶体', '眼科耗材', '枚', 2600, 1],
    ['手套', '一次性用品', '盒', 32, 30],
    ['口罩', '一次性用品', '盒', 18, 24],
  ] as const
).map(([name, category, unit, yuan, batch], at) => ({ sku: `M${1001 + at}`, name, category, unit, yuan, batch }));

export const catalogueTables: Warehouse = {
  dim_clinic: {
    comment: '门店',
    columns: {
      clinic_id: ['integer'],
      clinic_name: ['text'],
      name_en: ['text'],
      city: ['text'],
      region: ['text'],
      chair_cnt: ['integer', '牙椅数'],
      open_date: ['date'],
      is_test: ['integer'],
    },
    key: ['clinic_id'],
    rows: clinics.map((c) => [c.id, c.name, c.english, c.city, c.region, c.chairs, dateOf(c.opened), Number(c.isTest)]),
  },
  dim_doctor: {
    columns: {
      doc_id: ['integer'],
      doc_name: ['text'],
      home_clinic: ['integer'],
      dept: ['text', 'D 口腔，E 眼科'],
      grade: ['text'],
      join_dt: ['date'],
      quit_dt: ['date'],
    },
    key: ['doc_id'],
    rows: doctors.map(({ id, clinic, dept, joined, left }) => [
      id,
      personName(id),
      clinic.id,
      dept,
      ['主任医师', '主治医师', '副主任医师', '主治医师', '住院医师', '主治医师', '住院医师'][id % 7],
      dateOf(joined),
      left === null ? null : dateOf(left),
    ]),
  },
  hr_employee: {
    comment: '非医生员工',
    columns: {
      emp_no: ['integer'],
      emp_name: ['text'],
      org_id: ['integer', '门店'],
      post: ['text'],
      hired_on: ['date'],
      left_on: ['date'],
    },
    key: ['emp_no'],
    rows: staff.map(({ id, clinic, post }) => [
      id,
      personName(id - 4900),
      clinic.id,
      post,
      dateOf(Math.max(clinic.opened, -((id * 37) % 900))),
      post === '护士' && id % 5 === 0 ? dateOf(100 + (id - 5000) * 4) : null,
    ]),
  },
  dim_item: {
    comment: '收费项目',
    columns: { item_code: ['text'], item_name: ['text'], category: ['text'], list_price: ['decimal', '元'] },
    key: ['item_code'],
    rows: items.map(({ code, name, category, yuan }) => [code, name, category, yuan]),
  },
  dim_channel: {
    columns: { id: ['integer'], name: ['text'], kind: ['text'] },
    key: ['id'],
    rows: channels.map(({ id, name, kind }) => [id, name, kind]),
  },
  ins_payer: {
    columns: { payer_id: ['integer'], payer_name: ['text'], payer_type: ['text', 'SI 医保，CI 商保'] },
    key: ['payer_id'],
    rows: insurers.map(({ id, name }) => [id, name, id === 1 ? 'SI' : 'CI']),
  },
  scm_material: {
    columns: { sku: ['text'], mat_name: ['text'], mat_class: ['text'], uom: ['text'], std_cost: ['decimal'] },
    key: ['sku'],
    rows: supplies.map(({ sku, name, category, unit, yuan }) => [sku, name, category, unit, yuan]),
  },
};
