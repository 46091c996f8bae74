import type { ReactNode } from 'react';
import { Ago } from '@/components/ui/ago';
import type { ProcessDetails } from '@/lib/answers/shapes/details';
import { RunStatus } from './runs';

export function processFacts({ process, workspace, owner, runs }: ProcessDetails): Record<string, ReactNode> {
  const latest = runs.at(0);
  return {
    Workspace: workspace,
    Owner: owner,
    'Latest run': latest && (
      <span className="flex gap-2">
        {latest.state && <RunStatus state={latest.state} />}
        <Ago time={latest.started} />
      </span>
    ),
    Name: <code className="font-mono">{process.name}</code>,
  };
}
