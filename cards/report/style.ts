import { chartColours } from '../../src/charts/theme.js';

/** Always a light theme, to match the charts and the printed page. */
export const reportCss = `
:root { color-scheme: only light; --accent: #2453c9; --tint: #eef3fe; --sunk: #f6f7f9; --line: #e3e6ea; }
* { box-sizing: border-box; margin: 0; }
body {
  max-width: 58rem; margin: 0 auto; padding: 3.5rem 1.5rem; color: ${chartColours.strong}; background: ${chartColours.paper};
  font: 1rem/1.65 system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans SC", "Noto Sans CJK SC", sans-serif;
  overflow-wrap: anywhere;
}
header { padding-bottom: 1.4rem; border-bottom: 2px solid ${chartColours.strong}; }
header p { color: var(--accent); font-size: .8rem; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; }
h1 { margin-top: .4rem; font-size: clamp(1.4rem, 4vw, 2rem); line-height: 1.3; }
h2 { margin: 2.4rem 0 .9rem; font-size: 1.2rem; }
h3 { font-size: 1.05rem; }
h3 span { margin-right: .4rem; color: var(--accent); }
h2, h3, summary { break-after: avoid; }
li, tr, img, .charts figure, .headline { break-inside: avoid; }
footer { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--line); }
footer, dt, summary, th, .label, .change, .step figcaption { color: ${chartColours.soft}; }
footer, summary, .step figcaption { font-size: .85rem; }

ol, ul { padding-left: 1.5rem; }
ol > li { margin: .55rem 0; padding-left: .3rem; }
ol > li::marker { color: var(--accent); font-weight: 600; }
.findings li { font-size: 1.08rem; }
.cite {
  padding: .1em .55em; border-radius: 1em; color: var(--accent); background: var(--tint);
  font-size: .75rem; font-weight: 400; text-decoration: none; white-space: nowrap; vertical-align: .1em;
}
.cite:hover { text-decoration: underline; }
.caveats ul, .notes { padding: .7rem 1rem .7rem 2rem; border-radius: 8px; background: #fff8e8; font-size: .92rem; }
.notes li, .text, dd { white-space: pre-wrap; }

.charts > div:has(figure + figure) { columns: 2 20rem; column-gap: 1rem; }
.charts figure { margin-bottom: 1rem; padding: .8rem 1rem; border: 1px solid var(--line); border-radius: 10px; }
.charts figcaption { font-size: .95rem; font-weight: 600; }
img { display: block; width: 100%; max-width: 32rem; margin: 0 auto; }

.step { padding: 1.4rem 0; border-top: 1px solid var(--line); }
.step:target h3 { background: var(--tint); box-shadow: 0 0 0 .4rem var(--tint); }
.card > *, details { margin-top: .8rem; }
.label { display: block; font-size: .9rem; }
.signed { white-space: nowrap; }
.headline strong { margin-right: .6rem; font-size: 1.6rem; line-height: 1.25; }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .2rem 1.2rem; font-size: .93rem; }
.scroll { overflow-x: auto; }
table { min-width: min(100%, 32rem); border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--line); text-align: left; overflow-wrap: break-word; }
th { border-color: ${chartColours.rule}; font-weight: 500; }
.right { text-align: right; }
td.right { white-space: nowrap; }
.step figcaption { padding-top: .4rem; }
summary { width: fit-content; cursor: pointer; }
pre { margin-top: .3rem; padding: .8rem 1rem; border-radius: 8px; background: var(--sunk); white-space: pre-wrap; }
pre, code { font: .8rem/1.55 ui-monospace, Menlo, Consolas, monospace; }

@page { margin: 16mm; }
@media print {
  :root { font-size: 13px; print-color-adjust: exact; }
  body { max-width: none; padding: 0; }
  .scroll { overflow: visible; }
  table { max-width: 100%; }
  table:has(th:nth-child(8)) { font-size: .7rem; }
  table:has(th:nth-child(8)) :is(th, td) { padding: .2rem; overflow-wrap: anywhere; white-space: normal; }
}
`;
