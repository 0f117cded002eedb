export const regions = [
  { id: 1, name: '华东', weight: 38, cities: ['上海', '杭州', '南京', '苏州', '合肥'] },
  { id: 2, name: '华南', weight: 20, cities: ['深圳', '广州', '南宁', '海口'] },
  { id: 3, name: '华北', weight: 16, cities: ['北京', '天津', '石家庄', '太原'] },
  { id: 4, name: '华中', weight: 9, cities: ['武汉', '长沙', '郑州'] },
  { id: 5, name: '西南', weight: 9, cities: ['成都', '重庆', '昆明'] },
  { id: 6, name: '西北', weight: 4, cities: ['西安', '兰州'] },
  { id: 7, name: '东北', weight: 4, cities: ['沈阳', '大连', '哈尔滨'] },
] as const;

/** `eastWeight` is a channel's share of orders in 华东, where the shop began, and `weight` its share elsewhere. */
export const channels = [
  { id: 1, name: 'App', weight: 38, eastWeight: 62 },
  { id: 2, name: '小程序', weight: 24, eastWeight: 14 },
  { id: 3, name: '官网', weight: 12, eastWeight: 8 },
  { id: 4, name: '门店', weight: 14, eastWeight: 10 },
  { id: 5, name: '直播', weight: 12, eastWeight: 6 },
] as const;

/** Each category's cost as a percentage of price, and its products with their prices in yuan. */
const categories: readonly (readonly [string, number, Readonly<Record<string, number>>])[] = [
  ['数码', 72, { 蓝牙耳机: 299, 智能手表: 699, 移动电源: 129, 机械键盘: 399, 无线鼠标: 89, 便携音箱: 239 }],
  ['家电', 68, { 空气炸锅: 359, 电饭煲: 329, 吸尘器: 799, 电热水壶: 99, 加湿器: 159, 咖啡机: 649 }],
  ['服饰', 45, { 羽绒服: 599, 牛仔裤: 199, 纯棉衬衫: 159, 连衣裙: 269, 羊毛围巾: 139, 连帽卫衣: 179 }],
  ['美妆', 35, { 保湿面霜: 189, 防晒霜: 119, 口红: 169, 洗面奶: 59.9, 精华液: 329, 香水: 399 }],
  ['食品', 62, { 坚果礼盒: 128, 龙井茶: 218, 挂耳咖啡: 69.9, 黑巧克力: 39.9, 五常大米: 79.9, 牛肉干: 58.8 }],
  ['家居', 52, { 乳胶枕: 169, 四件套: 299, 护眼台灯: 199, 收纳箱: 45.9, 保温杯: 89, 香薰蜡烛: 49.9 }],
  ['运动', 55, { 跑步鞋: 429, 瑜伽垫: 79, 羽毛球拍: 219, 登山包: 289, 哑铃: 119, 帐篷: 499 }],
  ['母婴', 60, { 纸尿裤: 109, 奶瓶: 69, 积木: 149, 绘本: 35.8, 婴儿推车: 759, 儿童餐椅: 279 }],
];

/** Money is in fen, so that it adds up exactly. */
export const products = categories
  .flatMap(([category, costPercent, prices]) =>
    Object.entries(prices).map(([name, yuan], index) => ({
      name,
      category,
      price: Math.round(yuan * 100),
      cost: Math.round(yuan * (costPercent + 2 * index - 5)),
      weight: 9 - index + (yuan < 200 ? 4 : 0),
    })),
  )
  .map((product, index) => ({ id: index + 1, ...product }));
