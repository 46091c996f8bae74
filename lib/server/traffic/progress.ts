/** Long work tells a caller who asks for it how far it is, in JSON Lines. The last line is the usual answer. */
import { JSON_LINES } from '@/lib/model/json-lines';
import { Visit } from './visit';

/** Proxies cut off an answer that is silent for a minute or so. */
const EMPTY_LINE_EVERY = 15_000;

const HEADERS = { 'content-type': JSON_LINES, 'cache-control': 'no-store', 'x-accel-buffering': 'no' };

/** The answer begins with the first message, so a refusal before that keeps its status. */
export function progressOfVisit(): ((message: string) => void) | undefined {
  const visit = Visit.current();
  if (visit?.request.headers.accept !== JSON_LINES) return undefined;
  const { response, gone } = visit;
  const line = (text: string): void => {
    if (!response.writableEnded) response.write(`${text}\n`);
  };
  return (progress) => {
    if (gone.aborted) return;
    if (!response.headersSent) {
      visit.tellsProgress = true;
      response.writeHead(200, HEADERS);
      const timer = setInterval(line, EMPTY_LINE_EVERY, '');
      response.once('close', () => clearInterval(timer));
    }
    line(JSON.stringify({ progress }));
  };
}
