/** A client that keeps to no manners, for a server that the test has started. */
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Call {
  /** In place of the address's, and sent as it is. */
  path?: string;
  method?: string;
  token?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

/** On a connection of its own. */
export async function call(url: string, { path, method, token, headers, body }: Call = {}) {
  const sent = request(url, {
    ...(path && { path }),
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    agent: false,
  });
  // A body that was refused may fail to be sent, after its answer has come.
  sent.on('error', () => undefined);
  const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
  const content = await text(response);
  const isJson = response.headers['content-type'] === 'application/json';
  return {
    status: response.statusCode,
    headers: response.headers,
    body: isJson ? JSON.parse(content) : content,
  };
}

export function head(target: string, fields: Record<string, string | number> = {}): string {
  const lines = Object.entries({ host: 'localhost', ...fields }).map((field) => `${field.join(': ')}\r\n`);
  return `${target} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

export interface Line {
  socket: Socket;
  heard(): string;
  closed: Promise<unknown>;
}

/** Connects, sends `said`, and no more. */
export async function openLine(url: string, said = ''): Promise<Line> {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  let heard = '';
  socket.on('data', (chunk) => (heard += chunk)).on('error', () => undefined);
  const closed = new Promise((resolve) => socket.once('close', resolve));
  await once(socket, 'connect');
  socket.write(said);
  return { socket, heard: () => heard, closed };
}

export const times = <Item>(count: number, make: (place: number) => Item): Item[] =>
  Array.from({ length: count }, (_, place) => make(place));
