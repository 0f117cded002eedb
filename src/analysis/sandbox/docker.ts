import { access, constants } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import type Docker from 'dockerode';
import type { SandboxSettings } from './sandbox.js';
import {
  nobodyUid,
  pythonCommand,
  type SandboxLauncher,
  type SandboxProcess,
  sandboxEnvironment,
  scratchBytes,
} from './sandbox-process.js';

/** Its value is the time, in milliseconds, after which no run can still be using the container. */
const expiryLabel = 'tabletalk.sandbox.expires';
const engineTimeoutMs = 20_000;

/** Throws the reason unless the engine answers, can enforce the limits and has the image. It never pulls one. */
export async function findDocker(settings: SandboxSettings): Promise<SandboxLauncher> {
  await access(settings.socket, constants.W_OK);
  const { default: Client } = await import('dockerode');
  // Without `host: undefined`, the host would come from DOCKER_HOST and override the socket.
  const docker = new Client({
    socketPath: settings.socket,
    host: undefined,
    protocol: 'http',
    timeout: engineTimeoutMs,
  });
  const [engine] = await Promise.all([docker.info(), docker.getImage(settings.image).inspect()]);
  // An engine drops the limits that its kernel lacks, with only a warning.
  if (!engine.MemoryLimit || !engine.PidsLimit || !engine.CpuCfsQuota)
    throw new Error('The engine cannot limit memory, processes and CPU.');
  await removeExpired(docker);
  return () => launchContainer(docker, settings);
}

async function launchContainer(docker: Docker, settings: SandboxSettings): Promise<SandboxProcess> {
  const container = await docker.createContainer(containerOptions(settings));
  let pipe: Socket | undefined;
  const destroy = async (): Promise<void> => {
    pipe?.destroy();
    await removeContainer(container);
  };
  try {
    const streams = { stream: true, hijack: true, stdin: true, stdout: true, stderr: true };
    pipe = (await container.attach(streams)) as Socket;
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    docker.modem.demuxStream(pipe, stdout, stderr);
    const end = (): void => {
      stdout.end();
      stderr.end();
    };
    // The Python code may produce no output for longer than the engine's timeout.
    pipe.setTimeout(0);
    pipe.on('end', end).on('error', end);
    await container.start();
    return { stdin: pipe, stdout, stderr, destroy };
  } catch (error) {
    await destroy();
    throw error;
  }
}

function containerOptions(settings: SandboxSettings): Docker.ContainerCreateOptions {
  const memory = settings.memoryMb * 2 ** 20;
  return {
    Image: settings.image,
    // If we are killed, this ends the container and the engine removes it.
    Entrypoint: ['/usr/bin/timeout', '--signal=KILL', `${settings.timeout / 1000 + 2}`],
    Cmd: pythonCommand(settings),
    Env: Object.entries(sandboxEnvironment).map(([name, value]) => `${name}=${value}`),
    User: `${nobodyUid}:${nobodyUid}`,
    WorkingDir: '/tmp',
    Labels: { [expiryLabel]: `${Date.now() + settings.timeout + 3 * engineTimeoutMs}` },
    OpenStdin: true,
    StdinOnce: true,
    HostConfig: {
      AutoRemove: true,
      NetworkMode: 'none',
      IpcMode: 'none',
      ReadonlyRootfs: true,
      Tmpfs: { '/tmp': `rw,noexec,nosuid,nodev,mode=1777,size=${scratchBytes}` },
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Memory: memory,
      MemorySwap: memory,
      CpuPeriod: 100_000,
      CpuQuota: Math.round(settings.cpus * 100_000),
      PidsLimit: settings.threads,
      // The engine would otherwise copy the results to its disk.
      LogConfig: { Type: 'none', Config: {} },
    },
  };
}

/** A container that was created but never started, because we were killed in between, does not remove itself. */
async function removeExpired(docker: Docker): Promise<void> {
  const containers = await docker.listContainers({ all: true, filters: { label: [expiryLabel] } });
  const expired = containers.filter(({ Labels }) => Number(Labels[expiryLabel]) < Date.now());
  await Promise.all(expired.map(({ Id }) => removeContainer(docker.getContainer(Id))));
}

async function removeContainer(container: Docker.Container): Promise<void> {
  try {
    await container.remove({ force: true, v: true }).catch((error) => {
      // The engine has begun to remove it.
      if (error.statusCode === 409) return container.wait({ condition: 'removed' });
      throw error;
    });
  } catch (error) {
    if ((error as { statusCode?: number }).statusCode !== 404) throw error;
  }
}
