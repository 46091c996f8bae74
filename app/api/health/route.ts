import { respond } from '@/lib/server/bridge';

export function GET(): Promise<Response> {
  return respond((api) => api.health());
}
