import { loadShop } from './load.js';

// The shop uses Shanghai time. The Swedish locale formats dates as YYYY-MM-DD.
const [url, today = new Date().toLocaleDateString('sv', { timeZone: 'Asia/Shanghai' })] = process.argv.slice(2);

if (url === undefined) {
  console.error('Usage: node dist/examples/shop/seed.js URL [YYYY-MM-DD]');
  process.exitCode = 2;
} else {
  try {
    await loadShop(url, today);
    console.log(`Loaded the shop up to ${today}.`);
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
  }
}
