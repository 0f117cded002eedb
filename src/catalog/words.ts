import { stemmer } from 'stemmer';

/** Words of asking, which say nothing about where the answer is. */
const askingWords = new Set(
  `a about all along also an and any are as at be been both but by can could did display do does each either every find
  for from get give had has have how i if in into is it its list many me much my not of on or our please return s show
  so some tell than that the their them there these they this those to us was we were what when where which who whom
  whose will with would you`.split(/\s+/),
);
const askingChinese =
  /请问|告诉我|[帮给]我|想知道|知道|了解|列出|列举|给出|找出|显示|展示|查询|查找|看看|一下|哪[些个一]?|多少|什么|怎么样?|分别|所有|全部|一共|总共|各个|每[个一]|最[多少高低大小]|我们?|[他她它]们|[你请的了吗呢呀吧啊是]/g;

/** Everyday words that schemas and people choose between freely. */
const alike = [
  '名字 名称 姓名',
  '编号 编码 id',
  '客户 顾客 customer client',
  '员工 职员 雇员 employee staff',
  '商品 产品 货品 product',
  '门店 商店 店铺 商家 store shop',
  '公司 企业 company',
  '订单 order',
  '供应商 supplier vendor',
  '类别 类型 种类 分类 品类',
  '地区 区域 region',
  '工资 薪水 薪资 salary wage',
].map((line) => line.split(' ').map((word) => stemmer(word)));

const irregular: Readonly<Record<string, string>> = { people: 'person', children: 'child', men: 'man', women: 'woman' };

/** The words of a name or a sentence: `orderItems_2` has order, items and 2. A run of Chinese is one word. */
export function wordsOf(text: string): string[] {
  const spaced = text.normalize('NFKC').replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ');
  return spaced.toLowerCase().match(/\p{Script=Han}+|\d+|(?:(?!\p{Script=Han})[\p{L}\p{M}])+/gu) ?? [];
}

/** English is stemmed. Chinese becomes its characters and their pairs, since segmenters split business terms wrongly. */
export function termsOf(word: string): string[] {
  if (!isChinese(word))
    return askingWords.has(word) ? [] : [stemmer(Object.hasOwn(irregular, word) ? (irregular[word] ?? word) : word)];
  const characters = [...word];
  return [...characters, ...characters.slice(1).map((second, at) => characters[at] + second)];
}

export function questionWords(question: string): string[] {
  return wordsOf(question.replace(askingChinese, ' '));
}

export function isChinese(word: string): boolean {
  return /^\p{Script=Han}/u.test(word);
}

/** The terms that mean the same as an everyday one. */
export function synonymsOf(term: string): string[] {
  return alike.find((group) => group.includes(term))?.filter((other) => other !== term) ?? [];
}
