import type { Datasource } from '../../datasources/datasource.js';
import { inferModel } from '../../semantic/infer/infer-model.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Schema } from '../../sql/schema.js';
import { createDataProbe } from '../drafting/profiling/data-probe.js';
import { inferJoins } from '../drafting/profiling/infer-joins.js';
import { unrestrictedReader } from '../drafting/verify-model.js';

/** The model of tables that came from files. Files declare no keys, so their joins are found as `init` finds them. */
export async function inferFileModel(schema: Schema, datasource: Datasource): Promise<SemanticModel> {
  const model = inferModel(schema, datasource.dialect);
  const joins = await inferJoins(schema.tables, createDataProbe(unrestrictedReader(datasource, schema, model)));
  return joins.length > 0 ? inferModel(schema, datasource.dialect, joins) : model;
}
