import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const SPARK = '4.1.2';
const JARS = [
  'io.delta:delta-spark_4.1_2.13:4.1.0',
  'io.delta:delta-storage:4.1.0',
  // Without its native library, Hadoop starts a `chmod` process for every file that it writes.
  'com.globalmentor:hadoop-bare-naked-local-fs:0.1.0',
];

const COPY_GOAL = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy';
const CACHE = path.join(
  process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'),
  'headwater',
  'spark',
);

/** Runs a program that the suite needs and Headwater does not, and gives its output. */
export function runTool(program: string, ...args: string[]): string {
  try {
    return execFileSync(program, args, { cwd: CACHE, encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch (error) {
    const { message, stdout } = error as Error & { stdout?: string };
    throw new Error(
      `The warehouse suite needs JDK 17 or 21, Python 3.10+, Maven and OpenSSL. ${message}\n${stdout ?? ''}`,
      { cause: error },
    );
  }
}

function installJar(coordinates: string): string {
  const [, artifact, version] = coordinates.split(':');
  const jar = path.join(CACHE, 'jars', `${artifact}-${version}.jar`);
  if (!existsSync(jar)) {
    console.error(`Installing ${coordinates}`);
    runTool(
      'mvn',
      '-q',
      '-B',
      COPY_GOAL,
      `-Dartifact=${coordinates}`,
      `-DoutputDirectory=${path.dirname(jar)}`,
    );
  }
  return jar;
}

/** Installs Spark from PyPI and Delta Lake from Maven Central, unless the cache has them. */
export function installSpark(): { home: string; jars: string[] } {
  mkdirSync(CACHE, { recursive: true });
  const python = path.join(CACHE, 'venv', 'bin', 'python');
  if (!existsSync(python)) runTool('python3', '-m', 'venv', 'venv');
  const packages = runTool(python, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))');
  if (!existsSync(path.join(packages, `pyspark-${SPARK}.dist-info`))) {
    console.error(`Installing pyspark ${SPARK} (450 MB) in ${CACHE}`);
    runTool(python, '-m', 'pip', 'install', '--quiet', '--no-deps', '--no-compile', `pyspark==${SPARK}`);
  }
  return { home: path.join(packages, 'pyspark'), jars: JARS.map(installJar) };
}
