export const chartKinds = [
  'number',
  'line',
  'bar',
  'horizontal_bar',
  'grouped_bar',
  'stacked_bar',
  'pie',
  'scatter',
  'funnel',
  'heat_map',
  'table',
] as const;

export type ChartKind = (typeof chartKinds)[number];
