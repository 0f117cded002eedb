import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { packagePath } from '../../base/package-path.js';
import { runInSandbox } from './run-in-sandbox.js';
import type { SandboxSettings } from './sandbox.js';
import {
  nobodyUid,
  pythonCommand,
  type SandboxLauncher,
  type SandboxProcess,
  sandboxEnvironment,
  scratchBytes,
} from './sandbox-process.js';

/** Not all of /usr: applications are often installed in /usr/src or /usr/local, with their secrets beside them. */
const readOnlyPaths = [
  '/usr/bin/python3',
  '/usr/lib',
  '/usr/lib64',
  '/lib',
  '/lib64',
  '/usr/share/matplotlib',
  '/usr/share/zoneinfo',
  '/etc/alternatives',
  '/etc/ld.so.cache',
  '/etc/matplotlibrc',
];

/** Throws the reason unless a trial run works: containers and AppArmor often forbid the namespaces. */
export async function findBubblewrap(settings: SandboxSettings): Promise<SandboxLauncher> {
  const launch: SandboxLauncher = () => launchBubblewrap(settings);
  const { stdout, stderr } = await runInSandbox(launch, { program: 'probe', input: '' }, settings);
  if (stdout !== 'ready') throw new Error(stderr.trim() || 'The trial run gave no answer.');
  return launch;
}

async function launchBubblewrap(settings: SandboxSettings): Promise<SandboxProcess> {
  const options = [
    ['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session'],
    ['--cap-drop', 'ALL', '--uid', `${nobodyUid}`, '--gid', `${nobodyUid}`, '--hostname', 'sandbox'],
    ...readOnlyPaths.map((path) => ['--ro-bind-try', path, path]),
    // Passed as a file descriptor, because the user `nobody` may have no access to the package's folder.
    ['--ro-bind-data', '3', '/usr/local/share/fonts/NotoSansSC.ttf'],
    ['--proc', '/proc', '--dev', '/dev', '--size', `${scratchBytes}`, '--tmpfs', '/tmp', '--chdir', '/tmp'],
    ['--remount-ro', '/dev', '--remount-ro', '/'],
  ];
  const font = openSync(packagePath('dist/font/NotoSansSC_400Regular.ttf'), 'r');
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn('bwrap', [...options.flat(), '--', ...pythonCommand(settings, settings.threads)], {
      stdio: ['pipe', 'pipe', 'pipe', font],
      cwd: '/',
      // Not --clearenv: bwrap stays as process 1, where its own environment could be read.
      env: { ...sandboxEnvironment, PATH: process.env.PATH },
      // The thread limit does not apply to root, even when it is mapped to another user inside a namespace.
      ...(process.getuid?.() === 0 && { uid: nobodyUid, gid: nobodyUid }),
    }) as ChildProcessWithoutNullStreams;
  } finally {
    closeSync(font);
  }
  await once(child, 'spawn');
  const closed = once(child, 'close');
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    async destroy() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}
