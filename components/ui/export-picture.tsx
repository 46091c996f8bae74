import { useMutation } from '@tanstack/react-query';
import { ImageDown } from 'lucide-react';
import type { ReactNode } from 'react';

async function save(graph: Element, name: string): Promise<void> {
  const { pictureFile } = await import('./picture-file');
  const href = await pictureFile(graph);
  Object.assign(document.createElement('a'), { href, download: `${name}.svg` }).click();
}

/** Saves the graph of the `section` that it is in. */
export function ExportPicture({ name }: { name: string }): ReactNode {
  const saving = useMutation({ mutationFn: (graph: Element) => save(graph, name) });
  return (
    <button
      className="control h-7.5"
      title={saving.error?.message ?? 'Every card as it is drawn, as an SVG file'}
      onClick={({ currentTarget }) => saving.mutate(currentTarget.closest('section') as Element)}
    >
      <ImageDown className="text-muted" />
      <span aria-live="polite">
        {saving.isError ? 'Not saved. Try again' : saving.isPending ? 'Saving…' : 'Save picture'}
      </span>
    </button>
  );
}
