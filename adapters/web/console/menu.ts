import type { TopLevelSpec } from 'vega-lite';
import type { ConsoleRole } from '../../../src/app/admin/console-role.js';
import type { Runtime } from '../../../src/app/runtime/runtime.js';
import type { AppSetup } from '../../shared/app-setup.js';
import type { BotManager } from '../../shared/bot-manager.js';
import type { ConsolePage } from './page.js';
import { accessPage } from './pages/access.js';
import { agentsPage } from './pages/agents.js';
import { apiKeysPage } from './pages/api-keys.js';
import { approvalsPage } from './pages/approvals.js';
import { auditPage } from './pages/audit.js';
import type { BotTestServices } from './pages/bot-test.js';
import { botsPage } from './pages/bots.js';
import { datasourcesPage } from './pages/datasources.js';
import { financePage } from './pages/finance/finance.js';
import { groupsPage } from './pages/groups.js';
import { guidePage } from './pages/guide/guide.js';
import { historyPage } from './pages/history.js';
import { improvePage } from './pages/improve.js';
import { knowledgePage } from './pages/knowledge/knowledge.js';
import { modelsPage } from './pages/models.js';
import { reviewsPage } from './pages/reviews.js';
import { schedulesPage } from './pages/schedules.js';
import { semanticPage } from './pages/semantic.js';
import { usagePage } from './pages/usage.js';
import { viewAsPage } from './pages/view-as.js';

/** What all the pages together use. */
export interface ConsoleServices extends Runtime, BotTestServices {
  readonly botManager: Pick<BotManager, 'connected' | 'connectionError'>;
  readonly apps: readonly AppSetup[];
  readonly rasterize: (spec: TopLevelSpec) => Promise<Buffer>;
}

export const consolePages: readonly ConsolePage<ConsoleServices>[] = [
  usagePage,
  auditPage,
  schedulesPage,
  viewAsPage,
  reviewsPage,
  approvalsPage,
  improvePage,
  guidePage,
  datasourcesPage,
  agentsPage,
  semanticPage,
  financePage,
  accessPage,
  groupsPage,
  botsPage,
  modelsPage,
  knowledgePage,
  apiKeysPage,
  historyPage,
];

export function pagesForRole({ isAdmin }: ConsoleRole): readonly ConsolePage<ConsoleServices>[] {
  return consolePages.filter(({ forApprovers }) => isAdmin || forApprovers);
}
