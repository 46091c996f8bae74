import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { asCode, refOf } from '@/lib/answers/describe';
import type { TroubleTold } from '@/lib/answers/shapes/quality';
import { runLink } from '@/lib/answers/workspace-links';
import { DAY, formatTime, HOUR, MINUTE } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { lasts, type CheckEvidence, type Trouble } from './trouble';

const percent = new Intl.NumberFormat('en-US', { style: 'percent', maximumSignificantDigits: 2 });

/** Such as "3 hours", to the nearest unit. */
export function lengthInWords(length: number): string {
  if (length > 47 * HOUR || Math.abs(length - DAY) < HOUR) return counted(Math.round(length / DAY), 'day');
  if (length > 55 * MINUTE) return counted(Math.round(length / HOUR), 'hour');
  return counted(Math.round(length / MINUTE), 'minute');
}

function checkInWords(
  { name, column, passedRows, failedRows, droppedRows }: CheckEvidence,
  warns: boolean,
): string {
  const check = name === null ? 'its expectations' : asCode(name) + (column ? ` on ${asCode(column)}` : '');
  if (failedRows === null) return `The check ${check} ${warns ? 'warned' : 'failed'}.`;
  const share = passedRows === null ? '' : ` (${percent.format(failedRows / (passedRows + failedRows))})`;
  const dropped = droppedRows > 0 ? `; the update dropped ${counted(droppedRows, 'row')}` : '';
  return `${counted(failedRows, 'row')}${share} failed ${check}${dropped}.`;
}

const STALLS = {
  silent: (length: string) => `Its stream has not reported for ${length}.`,
  stuck: (length: string) => `Its stream has a backlog, and has written nothing for ${length}.`,
  behind: (length: string) => `Its stream is ${length} behind its source.`,
  growing: (length: string) => `Its stream's backlog has more than doubled in ${length}.`,
};

function reasonOf(nodes: VisibleNodes, trouble: Trouble): string {
  switch (trouble.kind) {
    case 'failed_run': {
      const { process, node, times, error } = trouble;
      const isShown = process !== null && nodes.isShown(process);
      const name = isShown ? asCode(nodes.label(process)) : 'a hidden process';
      const how = isShown
        ? `${times > 1 ? ` ${times} times in a row` : ''}${error ? ` with ${asCode(error)}` : ''}`
        : '';
      if (process === node) return `${lasts(trouble) ? 'Its latest' : 'A'} run failed${how}.`;
      return trouble.of === 'flow'
        ? `Its flow in ${name} failed${how}.`
        : `Its writer, ${name}, failed${how}.`;
    }
    case 'failed_check':
      if (!nodes.isShown(trouble.check.of))
        return 'A check of it, under a name hidden from you, did not pass.';
      return checkInWords(trouble.check, trouble.status === 'warned');
    case 'anomaly':
      return `Anomaly detection found ${trouble.check.name === 'health' ? 'it' : `its ${trouble.check.name}`} unhealthy.`;
    case 'stalled':
      return STALLS[trouble.sign](lengthInWords(trouble.lag));
    case 'late': {
      const every = lengthInWords(trouble.every).replace(/^1 /, '');
      const outcome = lasts(trouble)
        ? 'is overdue'
        : `came ${lengthInWords(trouble.ended - trouble.began)} late`;
      return `It is written about every ${every}, and a write ${outcome}.`;
    }
  }
}

/** A hidden node's trouble has only its times. A hidden process is a placeholder, without run, count or error. */
export function describeTrouble(nodes: VisibleNodes, trouble: Trouble): TroubleTold {
  const period = {
    began: formatTime(trouble.began),
    ended: lasts(trouble) ? null : formatTime(trouble.ended),
  };
  const untold = {
    kind: null,
    status: null,
    times: null,
    process: null,
    run: null,
    check: null,
    error: null,
  };
  if (!nodes.isShown(trouble.node))
    return {
      ...untold,
      ...period,
      reason: `Something hidden from you ${lasts(trouble) ? 'is' : 'was'} failing.`,
    };

  const { kind, status, process, run, times } = trouble;
  const isOpen = process === null || nodes.isShown(process);
  const check = 'check' in trouble && nodes.isShown(trouble.check.of) ? trouble.check : undefined;
  return {
    kind,
    status,
    reason: reasonOf(nodes, trouble),
    ...period,
    times: isOpen || check ? times : null,
    process: process === null ? null : refOf(nodes, process),
    run: isOpen && process !== null && run ? { id: run, url: runLink(nodes, process, run) } : null,
    check: check?.name
      ? {
          name: check.name,
          column: check.column,
          passed_rows: check.passedRows,
          failed_rows: check.failedRows,
        }
      : null,
    error: isOpen && trouble.kind === 'failed_run' ? trouble.error : null,
  };
}
