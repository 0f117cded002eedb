// npm run bench [-- SECTION...]: prints each speed target as a row of a Markdown table. Run it on an idle machine.
// The section `database` takes sizes, such as mysql=500000,5000000, and needs the engine's TEST_…_URL.
import { cpus, totalmem } from 'node:os';
import { cold } from './speed/cold.js';
import { database } from './speed/database.js';
import { direct } from './speed/direct.js';
import { features } from './speed/features.js';
import { type Figure, lineOf } from './speed/figure.js';
import { jobs } from './speed/jobs.js';
import { memory } from './speed/memory.js';
import { prompt } from './speed/prompt.js';
import { tables } from './speed/tables.js';
import { week } from './speed/week.js';

const sizes = process.argv.slice(2).filter((argument) => /^\w+=[\d,]+$/.test(argument));
const sections: Record<string, () => AsyncIterable<Figure>> = {
  week,
  direct,
  prompt,
  tables,
  jobs,
  features,
  cold,
  memory,
  database: () => database(sizes),
};
const named = process.argv.slice(2).filter((argument) => !sizes.includes(argument));
if (named.some((name) => !Object.hasOwn(sections, name))) {
  console.error(`The sections are: ${Object.keys(sections).join(', ')}.`);
  process.exit(2);
}

const gigabytes = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${gigabytes} GB, Node ${process.version}. Times are medians.\n`);
console.log('| Measure | Figure | Ratio | Target | Result |\n|---|---|---|---|---|');
for (const name of named.length > 0 ? named : Object.keys(sections)) {
  const began = performance.now();
  try {
    for await (const figure of sections[name]()) console.log(lineOf(figure));
  } catch (error) {
    console.error(`The section ${name} failed:`, error);
    process.exitCode = 1;
  }
  console.error(`(${name}: ${Math.round((performance.now() - began) / 1000)} s)`);
}
