import { Problem } from '../../../src/base/problem.js';
import { hasPlatformCode } from '../../shared/platform-error.js';
import { missingScopeCode } from '../errors.js';
import { feishuDocumentScopes } from '../setup.js';

/** "No permission", "not found" and "deleted" in the APIs of Sheets v2 and v3, Base, wiki and permissions. */
const notSharedCodes = [
  ...['90213', '90214', '1310213', '1310214', '1310249'],
  ...['91402', '91403', '1254003', '1254040', '1254302'],
  ...['131005', '131006'],
  ...['1063001', '1063002', '1063004', '1063005'],
];

/** Throws a `Problem` for the errors that a person can fix, and any other error as it is. */
export function rejectWithDocumentProblem(error: unknown): never {
  if (hasPlatformCode(error, missingScopeCode))
    throw new Problem('document_scopes_missing', { scopes: Object.keys(feishuDocumentScopes).join(', ') });
  throw hasPlatformCode(error, ...notSharedCodes) ? new Problem('document_not_shared') : error;
}
