import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import getPort from 'get-port';
import pRetry from 'p-retry';
import { makeCertificate } from '../support/certificate';
import { installSpark, runTool } from './install';
import { startShim, turnAway } from './shim';
import { sparkArguments } from './spark-options';

const HTTP_PATH = '/sql/1.0/warehouses/local';

export interface Spark {
  /** The settings that reach it. `HEADWATER_SCHEMA` is an empty schema. */
  env: Record<string, string>;
  stop(): Promise<void>;
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

async function accepts(port: number): Promise<void> {
  const socket = net.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.end();
}

/** Open-source Spark with Delta Lake, on loopback, behind an address that the Databricks driver can use. */
export async function startSpark(): Promise<Spark> {
  const { home, jars } = installSpark();
  const folder = mkdtempSync(path.join(os.tmpdir(), 'headwater-spark-'));
  const { keyFile, certFile, key, cert } = makeCertificate(folder);
  const classes = path.join(folder, 'classes');
  runTool('javac', '-d', classes, path.join(import.meta.dirname, 'jvm', 'SparkClosureCleaner$.java'));
  const sparkPort = await getPort({ host: '127.0.0.1' });
  const logFile = path.join(folder, 'spark.log');
  const log = openSync(logFile, 'w');
  const options = sparkArguments([classes, ...jars], folder, sparkPort);
  const spark = spawn(path.join(home, 'bin', 'spark-submit'), options, {
    cwd: folder,
    env: { ...process.env, SPARK_HOME: home, SPARK_LOCAL_IP: '127.0.0.1', TZ: 'UTC' },
    stdio: ['ignore', log, log],
  });
  const exited = once(spark, 'exit');
  const discard = () => {
    spark.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  process.once('exit', discard);

  try {
    await pRetry(() => accepts(sparkPort), {
      retries: 1200,
      factor: 1,
      minTimeout: 250,
      shouldRetry: () => isRunning(spark),
    });
  } catch (error) {
    const ending = readFileSync(logFile, 'utf8').slice(-4000);
    discard();
    throw new Error(`Spark did not start. It needs Java 17 or 21. Its log ends:\n${ending}`, {
      cause: error,
    });
  }

  const token = randomUUID();
  const shim = await startShim({
    sparkPort,
    key,
    cert,
    path: HTTP_PATH,
    answer: (call) => (call.token === token ? call.forward() : turnAway(call.response, 401)),
  });
  return {
    env: {
      DATABRICKS_HOST: `https://127.0.0.1:${shim.port}`,
      DATABRICKS_HTTP_PATH: HTTP_PATH,
      DATABRICKS_TOKEN: token,
      // Blank, so that a real workspace's settings in the caller's environment are not mixed in.
      DATABRICKS_CLIENT_ID: '',
      DATABRICKS_CLIENT_SECRET: '',
      HEADWATER_CA_FILE: certFile,
      HEADWATER_SCHEMA: 'spark_catalog.default',
      HEADWATER_SOURCE_CATALOGS: 'spark_catalog',
      // Several test files share two cores.
      HEADWATER_QUESTION_SECONDS: '600',
      // For tests that put a shim of their own before Spark.
      HEADWATER_TEST_SPARK_PORT: String(sparkPort),
      HEADWATER_TEST_KEY_FILE: keyFile,
    },
    async stop() {
      process.off('exit', discard);
      shim.stop();
      discard();
      await exited;
    },
  };
}
