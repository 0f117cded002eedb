import { ConfigError, type ConfigMistake, type Diagnostic } from '../../base/config-file/diagnostic.js';
import { inlineYaml, readYaml } from '../../base/config-file/yaml-file.js';
import type { Log } from '../../base/log.js';
import type { DatasourceConfig } from '../../datasources/datasource-config.js';
import type { ModelConfig } from '../../llm/model-config.js';
import type { Store } from '../../store/store.js';
import { type Config, configSchema } from '../config/config.js';
import { findReferenceMistakes } from '../config/references.js';
import { requireChecksPass } from '../finance/require-checks.js';
import { checkNewAgentName } from '../workspace/agent-origin.js';
import type { Workspace } from '../workspace/workspace.js';
import { FormError, type FormIssue, formError, toFormIssues } from './form-error.js';
import type { SettingDraft } from './setting-draft.js';
import { mergedFields, parseSettingForm, settingForms } from './setting-form.js';
import { agentUses, isInConfigFile, withConfigEntry } from './settings.js';
import { testDatasourceConnection, testModelConnection } from './test-connection.js';
import { trySettingChanges } from './try-setting-changes.js';

export const modelRoles: readonly string[] = configSchema.shape.models.unwrap().keyof().options;

export interface ValidateSettingServices {
  readonly getConfig: () => Config;
  readonly workspace: Pick<Workspace, 'datasource' | 'fileConfig' | 'openUnsavedDatasource' | 'validate'>;
  readonly store: Store;
  readonly log: Log;
  readonly now: () => number;
}

/** Validates a draft without saving it. Throws a `FormError` with the field and line of each issue. */
export async function validateSettingDraft(services: ValidateSettingServices, draft: SettingDraft): Promise<void> {
  const { section, name, fields, secrets } = draft;
  const { getConfig, workspace } = services;
  const hasValidName =
    section === 'models'
      ? modelRoles.includes(name)
      : configSchema.shape.agents.unwrap().keyType.safeParse(name).success;
  if (!hasValidName) throw formError(name ? 'bad_name' : 'required', 'name');
  if (isInConfigFile(workspace.fileConfig(), draft)) throw formError('in_file', 'name', name);

  const entry = parseSettingForm(section, { ...fields, ...secrets });
  const config = withConfigEntry(getConfig(), draft, entry);
  const dangling = findOwnReferenceMistakes(config, draft);
  if (dangling.length > 0) throw new FormError(dangling.map((mistake) => locateFormIssue(draft, mistake)));
  if (section === 'agents' && !draft.previous)
    await checkNewAgentName(config, name, services.store).catch((error: unknown) => {
      throw new FormError(toFormIssues(error, 'name'));
    });

  try {
    if (section === 'datasources') await testDatasourceConnection(services, entry as DatasourceConfig);
    if (section === 'models') await testModelConnection(name, entry as ModelConfig, services.log);
    // `workspace.validate` skips an agent whose datasource is unreachable, so connect first.
    if (section === 'agents') await (await workspace.datasource(fields.datasource ?? '')).schema();
    const affected = { ...config, agents: affectedAgents(config, draft) };
    await workspace.validate(affected);
    const { mistakes, warnings } = await trySettingChanges(services, config, draft);
    if (mistakes.length > 0) throw new FormError(mistakes.map((mistake) => locateFormIssue(draft, mistake)));
    await requireChecksPass(services, affected);
    if (warnings.length > 0 && !draft.isConfirmed)
      throw new FormError(warnings.map((warning) => ({ ...locateFormIssue(draft, warning), isWarning: true })));
  } catch (error) {
    throw new FormError(
      error instanceof ConfigError && section === 'groups'
        ? error.diagnostics.map(({ message, detail }) => ({ message, detail }))
        : error instanceof ConfigError && section === 'agents'
          ? error.diagnostics.map((diagnostic) => toAgentFormIssue(draft, diagnostic))
          : toFormIssues(error, settingForms[section].addressField ?? 'datasource'),
    );
  }
}

export function findOwnReferenceMistakes(config: Config, { section, name }: SettingDraft): ConfigMistake[] {
  return findReferenceMistakes(config).filter(({ path }) => path[0] === section && path[1] === name);
}

/** Only these agents are validated, so that one broken agent does not block the repair of another. */
function affectedAgents({ agents }: Config, draft: SettingDraft): Config['agents'] {
  return Object.fromEntries(
    Object.entries(agents).filter(([name, agent]) =>
      draft.section === 'agents' ? name === draft.name : agentUses(agent, draft),
    ),
  );
}

/** The workspace reports a grant's mistake against the config file. Its path identifies the form field. */
function toAgentFormIssue(draft: SettingDraft, { file, line, message, detail, mistake }: Diagnostic): FormIssue {
  if (file === 'semantic') return { field: file, line, path: mistake?.path, message, detail };
  return mistake ? locateFormIssue(draft, mistake) : { message, detail };
}

/** Finds the field and the line of a mistake whose path starts at the top of the config. */
export function locateFormIssue(
  { section, fields }: SettingDraft,
  { path: configPath, ...cause }: ConfigMistake,
): FormIssue {
  const { textFields, yamlFields } = settingForms[section];
  const [key = 'name', ...rest] = configPath.slice(2).map(String);
  const isOwnField = key === 'name' || textFields.includes(key) || key in yamlFields;
  const merged = isOwnField ? undefined : mergedFields.find((each) => each in yamlFields);
  const [field, path] = merged ? [merged, [key, ...rest]] : [key, rest];
  const text = fields[field];
  if (!text || !(field in yamlFields)) return { field, ...cause };
  const { line } = readYaml(inlineYaml(field, text)).locate({ path, ...cause });
  return { field, line, path, ...cause };
}
