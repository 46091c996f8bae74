import { FoldVertical } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { Awaited } from '@/components/states/awaited';
import { Failure } from '@/components/states/failure';
import { ExportPicture } from '@/components/ui/export-picture';
import { PANEL_WIDTH } from '@/components/view/panel-width';
import type { View } from '@/components/view/use-view';
import type { Picture } from '@/lib/answers/shapes/picture';
import { Canvas } from './canvas';
import { useDrawing } from './use-drawing';
import { usePicture } from './use-picture';

export function Graph({ view }: { view: View }): ReactNode {
  const picture = usePicture(view);
  return (
    <section
      aria-label="Graph"

      className="relative flex min-w-0 flex-1 bg-sunken"
    >
      <Awaited answer={picture}>{(data) => <Drawn picture={data} view={view} />}</Awaited>
    </section>
  );
}

function Drawn({ picture, view }: { picture: Picture; view: View }): ReactNode {
  const { change } = view;
  const { drawing, error, retry } = useDrawing(picture);
  const openGroup = useCallback(
    (group: string) => change(({ open }) => ({ open: [...open, group] })),
    [change],
  );
  if (error) return <Failure error={error} retry={retry} />;
  return (
    drawing && (
      <Canvas
        drawing={drawing}
        selection={view.selection}
        covered={view.selection ? PANEL_WIDTH : 0}
        onSelect={view.select}
        onTrace={view.traceFrom}
        onOpen={openGroup}
      >
        <ExportPicture name={`lineage of ${picture.root.label}`} />
        {view.open.length > 0 && (
          <button className="control h-7.5" onClick={() => change({ open: null })}>
            <FoldVertical className="text-muted" /> Fold groups
          </button>
        )}
      </Canvas>
    )
  );
}
