import { access, constants } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import type Docker from 'dockerode';
import { type Box, environment, type Launch, nobody, pythonCommand, scratchBytes } from './box.js';
import type { SandboxSettings } from './sandbox.js';

/** Its value is the time, in milliseconds, after which no run can still be using the container. */
const label = 'tabletalk.sandbox.expires';
const engineTimeout = 20_000;

/** Throws the reason unless the engine answers, can enforce the limits and has the image. It never pulls one. */
export async function findDocker(settings: SandboxSettings): Promise<Launch> {
  await access(settings.socket, constants.W_OK);
  const { default: Client } = await import('dockerode');
  // Left out, the host would come from DOCKER_HOST and win over the socket.
  const docker = new Client({ socketPath: settings.socket, host: undefined, protocol: 'http', timeout: engineTimeout });
  const [engine] = await Promise.all([docker.info(), docker.getImage(settings.image).inspect()]);
  // An engine drops the limits that its kernel lacks, with only a warning.
  if (!engine.MemoryLimit || !engine.PidsLimit || !engine.CpuCfsQuota)
    throw new Error('The engine cannot limit memory, processes and CPU.');
  await removeExpired(docker);
  return () => launchContainer(docker, settings);
}

async function launchContainer(docker: Docker, settings: SandboxSettings): Promise<Box> {
  const container = await docker.createContainer(containerOptions(settings));
  let pipe: Socket | undefined;
  const destroy = async (): Promise<void> => {
    pipe?.destroy();
    await remove(container);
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
    // Code may be silent for longer than the engine may.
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
    Env: Object.entries(environment).map(([name, value]) => `${name}=${value}`),
    User: `${nobody}:${nobody}`,
    WorkingDir: '/tmp',
    Labels: { [label]: `${Date.now() + settings.timeout + 3 * engineTimeout}` },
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
  const containers = await docker.listContainers({ all: true, filters: { label: [label] } });
  const expired = containers.filter(({ Labels }) => Number(Labels[label]) < Date.now());
  await Promise.all(expired.map(({ Id }) => remove(docker.getContainer(Id))));
}

async function remove(container: Docker.Container): Promise<void> {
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
