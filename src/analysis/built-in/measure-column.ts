import type { Metric } from '../../semantic/model.js';
import type { ResultColumn } from '../../sql/result.js';

export function measureColumn({ name, names, format, unit, better }: Metric): ResultColumn {
  return { name, type: 'number', role: 'measure', names, format, ...(unit && { unit }), ...(better && { better }) };
}
