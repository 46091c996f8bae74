import type { Viewer } from '@/lib/access/viewer';
import type { OperationInput, OperationName, OperationOutput } from '@/lib/answers/shapes/operations';
import type { Service } from './service';

/** Does one operation. `operations.ts` has the table of them all. */
export type Perform<Name extends OperationName> = (
  service: Service,
  viewer: Viewer,
  input: OperationInput<Name>,
  signal?: AbortSignal,
) => Promise<OperationOutput<Name>>;
