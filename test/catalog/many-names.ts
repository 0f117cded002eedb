const chinese = [...'晖朗华瑞宏泰鑫源腾飞恒达远景博雅嘉禾凯旋锦绣晨曦'];
const syllables = 'ka lo mi ra zu ve no bi ta xe pu do fi ga ho ju le my ni so wa yo ce qu'.split(' ');
const trades = [
  ['科技', 'Tech'],
  ['贸易', 'Trading'],
  ['物流', 'Freight'],
];

/** Half Chinese and half English. Each has its own short form, and the revenue of each is its id. */
export const manyNames = Array.from({ length: 50_000 }, (_, at) => {
  const number = Math.floor(at / 2);
  const digits = [1, 24, 576].map((unit) => Math.floor(number / unit) % 24);
  const trade = trades[(Math.floor(number / 13_824) + number) % 3];
  const brand = digits.map((digit) => (at % 2 ? syllables : chinese)[digit]).join('');
  const short = at % 2 ? `${brand[0].toUpperCase()}${brand.slice(1)} ${trade[1]}` : brand + trade[0];
  const name = at % 2 ? `${short} ${at % 3 ? 'Ltd' : 'Inc.'}` : `${['', '北京', '上海'][at % 3]}${short}有限公司`;
  return { id: at + 1, name, short };
});

export function manyNamesSql(names = manyNames) {
  const rows = names.map(({ id, name, region = '华东' }) => `(${id}, '${name}', '${region}', ${id})`);
  return `CREATE TABLE clients (id INTEGER PRIMARY KEY, name VARCHAR(60), region VARCHAR(20), amount INTEGER);
    INSERT INTO clients VALUES ${rows.join(', ')};`;
}

export const manyNamesModel = {
  metrics: { revenue: { names: ['revenue', '销售额'], table: 'clients', sql: 'sum(amount)' } },
  dimensions: { client: { names: ['client', '客户'], table: 'clients', sql: 'name' } },
};
