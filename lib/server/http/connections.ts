import type { RequestListener, Server } from 'node:http';
import type { Socket } from 'node:net';
import { Problem } from '@/lib/model/errors';
import { CONNECTIONS } from '@/lib/server/traffic/limits';
import { failed } from '@/lib/server/traffic/responses';
import { Visit } from '@/lib/server/traffic/visit';

function turnAway(socket: Socket): void {
  const { status, headers, body } = failed(
    new Problem('unavailable', 'Headwater has too many connections open. Try again soon.'),
  );
  const fields = Object.entries({ ...headers, 'content-length': body.length, connection: 'close' });
  const head = [`HTTP/1.1 ${status} Service Unavailable`, ...fields.map((field) => field.join(': '))];
  if (!Visit.on(socket)?.response.headersSent) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}

/**
 * Hands the server's requests to `listener`, over a bounded number of connections. Past the bound, the one that has
 * been quiet longest goes: behind a proxy all have one address, and refusing the newest would let one client lock
 * the door.
 */
export function acceptRequests(server: Server, listener: RequestListener, limits = CONNECTIONS): void {
  /** How many requests each has sent ahead. The one that has been quiet longest comes first. */
  const open = new Map<Socket, { ahead: number }>();

  server.on('connection', (socket) => {
    open.set(socket, { ahead: 0 });
    socket.once('close', () => open.delete(socket));
    if (open.size <= limits.most) return;
    for (const spare of open.keys()) {
      if (Visit.on(spare)?.isCounted) continue;
      open.delete(spare);
      return turnAway(spare);
    }
  });

  server.on('request', (request, response) => {
    const { socket } = request;
    const state = open.get(socket);
    if (!state) return;
    open.delete(socket);
    open.set(socket, state);
    if (response.socket) return listener(request, response);
    // A response that waits behind another is never told that the connection has closed, so it may hold nothing.
    if (++state.ahead > limits.pipelined) return void socket.destroy();
    response.once('socket', () => {
      state.ahead--;
      if (!socket.destroyed) listener(request, response);
    });
  });

  server.setTimeout(limits.stalled, (socket) => {
    // With nothing left to send, it is the server that takes its time.
    if (!Visit.on(socket) || socket.writableLength > 0) socket.destroy();
  });
}
