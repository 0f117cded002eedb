import type { ResultColumn } from '../../results/result.js';
import type { Metric } from '../../semantic/model.js';

export function measureColumn({ name, names, format, unit }: Metric): ResultColumn {
  return { name, type: 'number', role: 'measure', names, format, ...(unit && { unit }) };
}
