import clsx from 'clsx';
import { FileUp, FolderUp } from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';
import { type Chosen, droppedFiles, pickedFiles } from './chosen-files';

const FORMATS =
  'dbt artifacts, DataStage exports, Power BI and Tableau models, Purview, Atlas and Snowflake exports, OpenLineage events, SQL, dashboards, system tables, or declared edges and aliases as CSV.';

export function DropZone({ onChosen }: { onChosen: (files: Promise<Chosen>) => void }): ReactNode {
  const [isOver, setOver] = useState(false);
  const hover = (over: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(over);
  };
  const picker = (label: ReactNode, attributes: object): ReactNode => (
    <label className="control relative cursor-pointer has-focus-visible:outline-2 has-focus-visible:outline-accent">
      {label}
      <input
        type="file"
        className="sr-only"
        {...attributes}
        onChange={({ target }) => {
          onChosen(Promise.resolve(pickedFiles(target.files)));
          // Or choosing the same file again, once it is mended, would not be noticed.
          target.value = '';
        }}
      />
    </label>
  );
  return (
    <div
      onDragOver={hover(true)}
      onDragLeave={hover(false)}
      onDrop={(event) => {
        hover(false)(event);
        onChosen(droppedFiles(event.dataTransfer));
      }}
      className={clsx(
        'flex flex-col items-center gap-3 rounded-lg border border-dashed px-4 py-6 text-center',
        isOver ? 'border-accent bg-accent-soft' : 'border-line-strong bg-sunken',
      )}
    >
      <h2 className="text-base font-semibold">Drop files or folders here</h2>
      <p className="max-w-xl text-xs leading-5 text-muted">
        {FORMATS} You see a preview before anything is stored.
      </p>
      <div className="flex flex-wrap justify-center gap-2">
        {picker(
          <>
            <FileUp className="text-muted" /> Choose files
          </>,
          { multiple: true },
        )}
        {picker(
          <>
            <FolderUp className="text-muted" /> Choose a folder
          </>,
          { webkitdirectory: '' },
        )}
      </div>
    </div>
  );
}
