import type { GroupReaders, Provenance } from '../provenance/provenance.js';
import type { StepContext } from '../step-context.js';
import type { Look } from './look.js';

export interface LookResult {
  /** For the model. */
  readonly text: string;
  /** Takes the place of `text` once the model has looked twice more. */
  readonly brief?: string;
  readonly provenance: Provenance;
  /** The sources of the knowledge in it. */
  readonly cited?: readonly string[];
}

export interface LookScope {
  /** Set while the prompt holds only what everyone in the group may see. */
  readonly group?: GroupReaders;
  /** The turn must be approved whatever it reads, as when the asker wants to see the plan first. */
  readonly awaitsApproval: boolean;
  /** The id of the approval that this look was given, if any. */
  readonly approvalId?: string;
}

export interface LookHandler<Kind extends Look> {
  /** It is written in the prompt's prefix, so it must not depend on the question. */
  isOffered(context: StepContext, prompt: { readonly whole: boolean }): boolean;
  /** What the progress card may name. */
  names?(look: Kind, context: StepContext): readonly string[];
  /** A `Problem` becomes the result, unless the database is unreachable or the turn was stopped. */
  run(look: Kind, context: StepContext, scope: LookScope): Promise<LookResult>;
}
