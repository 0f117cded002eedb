import type { Datasource } from '../../datasources/datasource.js';
import { inferModel } from '../../semantic/infer/infer-model.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Schema } from '../../sql/schema.js';
import { createDataProbe, sampleTables } from '../drafting/profiling/data-probe.js';
import { inferJoins } from '../drafting/profiling/infer-joins.js';
import { buildSampledTables } from '../drafting/profiling/sampled-table.js';
import { unrestrictedReader } from '../drafting/verify-model.js';

/** The model of tables that came from files. Files declare no keys, so their joins are found as `init` finds them. */
export async function inferFileModel(schema: Schema, datasource: Datasource): Promise<SemanticModel> {
  const model = inferModel(schema, datasource.dialect);
  if (schema.tables.length < 2) return model;
  // A file is read in this process, so its keys are proven on all of its rows.
  const probe = createDataProbe(unrestrictedReader(datasource, schema, model), Number.MAX_SAFE_INTEGER - 1);
  const joins = await inferJoins(
    buildSampledTables(schema.tables, await sampleTables(schema.tables, probe)),
    [],
    probe,
  );
  return joins.length > 0 ? inferModel(schema, datasource.dialect, joins) : model;
}
