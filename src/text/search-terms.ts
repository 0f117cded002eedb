import { stemmer } from 'stemmer';
import { foldWidth } from './fold.js';

/** Stop words: common in questions, and useless for search. */
const englishStopWords = new Set(
  `a about all along also an and any are as at be been both but by can could did display do does each either every find
  for from get give had has have how i if in into is it its list many me much my not of on or our please return s show
  so some tell than that the their them there these they this those to us was we were what when where which who whom
  whose will with would you`.split(/\s+/),
);
const chineseStopWords =
  /请问|告诉我|[帮给]我|想知道|知道|了解|列出|列举|给出|找出|显示|展示|查询|查找|看看|一下|哪[些个一]?|多少|什么|怎么样?|分别|所有|全部|一共|总共|各个|每[个一]|最[多少高低大小]|我们?|[他她它]们|[你请的了吗呢呀吧啊是]/g;

/** Common words that schemas and people use interchangeably. */
const synonymGroups = [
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

const irregularPlurals: Readonly<Record<string, string>> = {
  people: 'person',
  children: 'child',
  men: 'man',
  women: 'woman',
};

/** The words of a name or a sentence: `orderItems_2` has order, items and 2. A run of Chinese is one word. */
export function splitSearchWords(text: string): string[] {
  const spaced = foldWidth(text).replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ');
  return spaced.toLowerCase().match(/\p{Script=Han}+|\d+|(?:(?!\p{Script=Han})[\p{L}\p{M}])+/gu) ?? [];
}

/** English is stemmed. Chinese becomes its characters and their pairs, since segmenters split business terms wrongly. */
export function toSearchTerms(word: string): string[] {
  if (!isChineseWord(word))
    return englishStopWords.has(word)
      ? []
      : [stemmer(Object.hasOwn(irregularPlurals, word) ? (irregularPlurals[word] ?? word) : word)];
  const characters = [...word];
  return [...characters, ...characters.slice(1).map((second, at) => characters[at] + second)];
}

export function splitQuestionWords(question: string): string[] {
  return splitSearchWords(question.replace(chineseStopWords, ' '));
}

export function isChineseWord(word: string): boolean {
  return /^\p{Script=Han}/u.test(word);
}

/** The terms that mean the same as an everyday one. */
export function findCommonSynonyms(term: string): string[] {
  return synonymGroups.find((group) => group.includes(term))?.filter((other) => other !== term) ?? [];
}
