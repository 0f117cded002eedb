import type { ReadRows } from '../sessions/engine.js';

const writePrivileges = /\b(ALL PRIVILEGES|INSERT|UPDATE|DELETE|DROP|ALTER|CREATE(?! TEMPORARY)|FILE|SUPER)\b/;

/** `SHOW GRANTS` includes those of active roles, which information_schema leaves out. */
export async function canWrite(read: ReadRows): Promise<boolean> {
  return (await read('SHOW GRANTS')).some(([grant]) => {
    const [, rights = '', target = ''] = /^GRANT (.*?) ON (\S+)/.exec(grant ?? '') ?? [];
    // MariaDB lets everyone write to its scratch databases.
    return writePrivileges.test(rights.replace(/\(.*?\)|SHOW CREATE/g, '')) && !/^`test(\\_%)?`/.test(target);
  });
}
