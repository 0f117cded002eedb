import { checkGrants } from '../../access/grants/check-grants.js';
import { groupAttributeNames } from '../../access/people/group-config.js';
import type { AgentConfig } from '../../agent/agent-config.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import type { Config } from '../config/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { type FormIssue, toFormIssues } from './form-error.js';
import type { SettingDraft } from './setting-draft.js';
import { parseSettingForm } from './setting-form.js';
import { withConfigEntry } from './settings.js';
import { findOwnReferenceMistakes, locateFormIssue } from './validate-setting-draft.js';

/** The mistakes that can be found while someone types: no query runs, and no typed address is called. */
export async function lintSetting(
  { getConfig, workspace }: { getConfig: () => Config; workspace: Pick<Workspace, 'datasource'> },
  draft: SettingDraft,
): Promise<readonly FormIssue[]> {
  const { section, name, fields, secrets } = draft;
  try {
    const entry = parseSettingForm(section, { ...fields, ...secrets });
    const config = withConfigEntry(getConfig(), draft, entry);
    const mistakes = findOwnReferenceMistakes(config, draft);
    if (section === 'agents') {
      const { datasource: source, semantic, access = [] } = entry as AgentConfig;
      const datasource = await workspace.datasource(source);
      const schema = await datasource.schema();
      const model = loadSemanticModel(semantic, schema, datasource.dialect);
      for (const mistake of checkGrants(access, groupAttributeNames(config.groups), schema, model, datasource.dialect))
        mistakes.push({ ...mistake, path: [section, name, 'access', ...mistake.path] });
    }
    return mistakes.map((mistake) => locateFormIssue(draft, mistake));
  } catch (error) {
    return toFormIssues(error, 'semantic');
  }
}
