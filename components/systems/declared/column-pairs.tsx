import clsx from 'clsx';
import { ArrowRight, Plus, X } from 'lucide-react';
import { type ReactNode, useId, useRef, useState } from 'react';
import { FIELD } from '@/components/ui/form-dialog';
import { MAX_PAIRED } from '@/lib/answers/shapes/declared';
import { foldCase } from '@/lib/model/names';

export interface Pair {
  source: string;
  target: string;
}

interface Props {
  pairs: Pair[];
  onChange: (pairs: Pair[]) => void;
  /** The columns that are known at each end. */
  known: Record<keyof Pair, string[]>;
  /** The target is a model or a report, which has no columns. */
  isRead: boolean;
}

/** Where one end has no known columns, as a new topic has none, it is taken to have the other's. */
function namesakes({ known, isRead, pairs }: Props): Pair[] {
  const sources = known.source.length > 0 ? known.source : known.target;
  const targets = new Map(
    (known.target.length > 0 ? known.target : sources).map((name) => [foldCase(name), name]),
  );
  const paired = new Set(pairs.map(({ source }) => foldCase(source)));
  return sources.flatMap((source) => {
    const target = targets.get(foldCase(source));
    return target === undefined || paired.has(foldCase(source))
      ? []
      : { source, target: isRead ? '' : target };
  });
}

export function ColumnPairs(props: Props): ReactNode {
  const { pairs, onChange, known, isRead } = props;
  const id = useId();
  const adder = useRef<HTMLButtonElement>(null);
  const [added, setAdded] = useState<number>();
  const alike = namesakes(props).slice(0, MAX_PAIRED - pairs.length);
  const field = (end: keyof Pair, place: number): ReactNode => (
    <input
      aria-label={`${end === 'source' ? 'Source' : 'Target'} column ${place + 1}`}
      placeholder={end === 'source' ? 'Source column' : 'Target column, or none'}
      list={id + end}
      autoFocus={end === 'source' && place === added}
      required={end === 'source'}
      autoComplete="off"
      spellCheck={false}
      value={pairs[place][end]}
      onChange={({ target }) => onChange(pairs.with(place, { ...pairs[place], [end]: target.value }))}
      className={clsx(FIELD, 'mt-0! min-w-0 font-mono')}
    />
  );
  return (
    <fieldset className="min-w-0 space-y-1.5 text-xs">
      <legend className="font-medium">
        Columns{' '}
        <span className="ml-1 font-normal text-muted">
          {isRead
            ? 'Those that it reads. With none, it reads the dataset as a whole.'
            : 'A source with no target only picks rows. With no columns, a trace of a column stops here.'}
        </span>
      </legend>
      {pairs.map((_, place) => (
        <div key={place} className="flex items-center gap-2">
          {field('source', place)}
          {!isRead && <ArrowRight className="text-muted" />}
          {!isRead && field('target', place)}
          <button
            type="button"
            className="control-icon"
            aria-label={`Remove column ${place + 1}`}
            onClick={() => {
              onChange(pairs.toSpliced(place, 1));
              setAdded(undefined);
              adder.current?.focus();
            }}
          >
            <X />
          </button>
        </div>
      ))}
      <div className="flex flex-wrap gap-2">
        <button
          ref={adder}
          type="button"
          className="control"
          onClick={() => {
            setAdded(pairs.length);
            onChange([...pairs, { source: '', target: '' }]);
          }}
        >
          <Plus className="text-muted" /> Add a column
        </button>
        {alike.length > 0 && (
          <button
            type="button"
            className="control"
            onClick={() => {
              onChange([...pairs, ...alike]);
              adder.current?.focus();
            }}
          >
            {isRead ? 'Add all' : 'Pair by name'} ({alike.length})
          </button>
        )}
      </div>
      {(['source', 'target'] as const).map((end) => (
        <datalist key={end} id={id + end}>
          {known[end].map((column) => (
            <option key={column} value={column} />
          ))}
        </datalist>
      ))}
    </fieldset>
  );
}
