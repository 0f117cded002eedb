import type { Access } from '../../../access/access.js';
import { resolveAccess } from '../../../access/resolve-access.js';
import type { Agent } from '../../../agent/agent.js';
import { findApprovalReasons } from '../../../agent/approval-rules.js';
import { approvalHoldsBack } from '../../../agent/query/value-visibility.js';
import type { ConversationStore } from '../../../conversation/conversation-store.js';
import type { SemanticModel } from '../../../semantic/model.js';
import type { Result } from '../../../sql/result.js';
import { auditAdminChange, type ConsoleRole, operatorRole } from '../console-role.js';
import { formError } from '../form-error.js';

/** Reads data for a form's preview or picker, as the signed-in admin. */
export interface PreviewReader extends Pick<Access, 'schema' | 'model' | 'dialect'> {
  /** Throws a `Problem` if the admin may not run the statement, or if it would need an approval. */
  read(sql: string): Promise<Result>;
  /** The statement as it runs, with the tables' filters and the admin's row rules. */
  guardedText(sql: string): string;
}

const previewTimeoutMs = 20_000;

/**
 * An admin reads under their saved grants. The operator is no person and holds the config, so reads as under the default
 * grant: every table, with sensitive columns masked. Joins widen row rules, so those of `draft` do not count.
 */
export function createPreviewReader(
  store: ConversationStore,
  role: ConsoleRole,
  agent: Agent,
  draft: SemanticModel = agent.model,
): PreviewReader {
  const { config, schema, datasource } = agent;
  const { joins, lostKeys, valueVerdict } = agent.model;
  const access = resolveAccess({
    identity: role.identity,
    grants: role === operatorRole ? undefined : config.access,
    schema,
    model: draft === agent.model ? draft : { ...draft, joins, lostKeys, valueVerdict },
    dialect: datasource.dialect,
    minGroupSize: config.minGroupSize,
  });
  return {
    schema: access.schema,
    model: access.model,
    dialect: access.dialect,
    guardedText: (sql) => access.guard(sql, 'free').text,
    async read(sql) {
      // What is typed in a form is not a definition yet.
      const guarded = access.guard(sql, 'free');
      const isHeldBack =
        approvalHoldsBack(agent, [guarded]) ||
        (config.approval.when.includes('costly') &&
          findApprovalReasons(config.approval, {
            statements: [guarded],
            analysis: false,
            estimate: await datasource.estimate(guarded),
          }).length > 0);
      if (isHeldBack) throw formError('needs_approval');
      await auditAdminChange(store, role, 'preview', sql, agent.name);
      return (await datasource.run(guarded, { timeoutMs: previewTimeoutMs })).result;
    },
  };
}
