export const chartKinds = [
  'number',
  'line',
  'bar',
  'horizontal_bar',
  'grouped_bar',
  'stacked_bar',
  'pie',
  'scatter',
  'table',
] as const;

export type ChartKind = (typeof chartKinds)[number];
