import { respond } from '@/lib/server/bridge';

async function handle(
  request: Request,
  { params }: { params: Promise<{ name: string }> },
): Promise<Response> {
  const { name } = await params;
  return respond((api) => api.handle(request, name));
}

export { handle as GET, handle as POST };
