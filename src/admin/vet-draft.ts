import { type Config, configSchema, type DatasourceConfig, type ModelConfig } from '../config/config.js';
import { ConfigError, type Diagnostic } from '../config/diagnostic.js';
import { referenceMistakes } from '../config/references.js';
import { inlineYaml, readYaml } from '../config/yaml-file.js';
import type { Desk } from '../conversation/desk.js';
import type { Draft } from './draft.js';
import { type Fault, faultsOf, Refusal, refusal } from './refusal.js';
import { entryOf, settingForms } from './setting-form.js';
import { isDeclared, withEntry } from './settings.js';
import { tryDatasource, tryModel } from './try-entry.js';

export const modelRoles: readonly string[] = configSchema.shape.models.unwrap().keyof().options;

/** Tries a draft in every way short of saving it, and throws a `Refusal` with each fault at its field and line. */
export async function vetDraft(desk: Desk, draft: Draft): Promise<void> {
  const { section, name, fields, secrets } = draft;
  const { workspace } = desk;
  const named =
    section === 'models' ? modelRoles.includes(name) : configSchema.shape.agents.keyType.safeParse(name).success;
  if (!named) throw refusal(name ? 'bad_name' : 'required', 'name');
  if (isDeclared(workspace.declared(), draft)) throw refusal('in_file', 'name', name);

  const entry = entryOf(section, { ...fields, ...secrets });
  const config = withEntry(workspace.config(), draft, entry);
  const dangling = referenceMistakes(config).filter(({ path }) => path[0] === section && path[1] === name);
  if (dangling.length > 0)
    throw new Refusal(dangling.map(({ path, message }) => placed(draft, path.slice(2).map(String), message)));

  try {
    if (section === 'datasources') await tryDatasource(desk, entry as DatasourceConfig);
    if (section === 'models') await tryModel(name, entry as ModelConfig);
    // An agent that cannot reach its datasource passes `vet` unchecked.
    if (section === 'agents') await (await workspace.datasource(fields.datasource ?? '')).schema();
    await workspace.vet({ ...config, agents: affected(config, draft) });
  } catch (error) {
    throw new Refusal(
      error instanceof ConfigError && section === 'agents'
        ? error.diagnostics.map((diagnostic) => inAgentForm(draft, diagnostic))
        : faultsOf(error, settingForms[section].destination ?? 'datasource'),
    );
  }
}

/** Only these are tried, so that one broken agent does not stand in the way of mending another. */
function affected({ agents }: Config, { section, name }: Draft): Config['agents'] {
  return Object.fromEntries(
    Object.entries(agents).filter(([agent, { datasource }]) =>
      section === 'agents' ? agent === name : section === 'datasources' && datasource === name,
    ),
  );
}

/** The workspace places a grant's mistake in the config file; its path leads back to the form. */
function inAgentForm(draft: Draft, { file, line, message, mistake }: Diagnostic): Fault {
  if (file === 'semantic') return { field: file, line, message };
  return mistake ? placed(draft, mistake.path.slice(2).map(String), mistake.message) : { message };
}

function placed({ section, fields }: Draft, [field = 'name', ...path]: readonly string[], message: string): Fault {
  const text = fields[field];
  if (!text || !(field in settingForms[section].yaml)) return { field, message };
  const { line } = readYaml(inlineYaml(field, text)).locate({ path, message });
  return { field, line, message };
}
