import os from 'node:os';
import type { Lakehouse, Recipe } from './generate/lakehouse';

export interface Measure {
  measure: string;
  result: string;
  /** Left out where the figure is only reported. */
  target?: { text: string; met: boolean };
}

const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const whole = (value: number): string => Math.round(value).toLocaleString('en');
export const times = (ratio: number): string => `${threeDigits.format(ratio)}×`;
export const gigabytes = (bytes: number): string => `${threeDigits.format(bytes / 1e9)} GB`;
export const duration = (ms: number): string =>
  ms < 1000 ? `${threeDigits.format(ms)} ms` : `${threeDigits.format(ms / 1000)} s`;

export function progress(message: string): void {
  console.error(`[${whole(process.uptime()).padStart(4)} s] ${message}`);
}

export function heading({ seed, scale, shape }: Recipe, { counts }: Lakehouse): string {
  return [
    `${os.availableParallelism()} cores (${os.cpus()[0].model}, ${os.arch()}), ${gigabytes(os.totalmem())} of memory, ` +
      `${os.type()}, Node ${process.versions.node}.`,
    `Seed ${seed}, scale ${scale}, ${shape}: ${whole(counts.tables)} tables (${whole(counts.replaced_tables)} replaced), ` +
      `${whole(counts.columns)} columns, ${whole(counts.edges)} distinct edges that hold ` +
      `(${whole(counts.edges_ever)} ever), ${whole(counts.reads)} column reads, a hub of ` +
      `${whole(counts.hub_children)} children; ${whole(counts.rows)} lineage rows.`,
    ...(scale === 1 ? [] : ['The targets are set for scale 1.']),
    '| Measure | Result | Target | Met |\n| --- | --- | --- | --- |',
  ].join('\n\n');
}

export function tableRow({ measure, result, target }: Measure): string {
  const verdict = target ? [target.text, target.met ? 'yes' : '**no**'] : ['reported', ''];
  return `| ${[measure, result, ...verdict].join(' | ')} |`;
}
