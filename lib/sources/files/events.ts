import { Problem } from '@/lib/model/errors';
import { MAX_REFUSED_AT_ONCE, readEvent, type LineageEvent } from '@/lib/sources/openlineage/event';
import { jsonRecords } from './json';
import { textOf, type TextFile } from './text';

/** Hands on the OpenLineage events of a file, or gives the first fault if none is valid. A mix of the two is refused. */
export async function readEvents(
  file: TextFile,
  take: (event: LineageEvent) => Promise<void> | void,
  refuse?: (value: unknown) => void,
): Promise<{ valid: number; fault?: string }> {
  let fault: string | undefined;
  let [valid, refused] = [0, 0];
  try {
    for await (const { value, position, line } of jsonRecords(textOf(file))) {
      let event: LineageEvent | undefined;
      try {
        event = readEvent(value);
        valid++;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        fault ??= `event ${position}, which ends on line ${line}: ${error.message}`;
        if (refused++ < MAX_REFUSED_AT_ONCE) refuse?.(value);
      }
      if (event && fault === undefined) await take(event);
      else if (valid > 0 && (!refuse || refused >= MAX_REFUSED_AT_ONCE)) break;
    }
  } catch (error) {
    // The first fault is the one to tell.
    if (fault === undefined || valid === 0) throw error;
  }
  if (fault !== undefined && valid > 0) throw new Problem('bad_input', fault);
  return { valid, fault };
}
