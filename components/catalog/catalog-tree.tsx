import clsx from 'clsx';
import { ChevronRight, Globe, Library } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import { Skeleton } from '@/components/states/awaited';
import { GoneBadge } from '@/components/ui/badge';
import { KindIcon } from '@/components/ui/kind';
import { Name } from '@/components/ui/name';
import { Rows } from '@/components/ui/rows';
import { SystemBadge } from '@/components/ui/system-badge';
import type { Tree, TreeInput } from '@/lib/answers/shapes/tree';
import { detailsHref } from '@/lib/model/addresses';
import { placeOf } from '@/lib/model/names';
import { systemOf, withoutScheme } from '@/lib/model/systems';
import { counted, formatCount } from '@/lib/model/wording';

const ROW = 'flex h-7 w-full items-center gap-1.5 rounded-md px-1.5 text-xs hover:bg-hover';

type Place = Pick<TreeInput, 'system' | 'schema'>;

interface Props {
  /** The name on the page, whose branch starts open. */
  current: string | null;
  onOpen: () => void;
}

export function CatalogTree(props: Props): ReactNode {
  return (
    <>
      <h2 className="px-1.5 py-1.5 text-xs font-medium text-muted">Catalog</h2>
      <Level level={{}} {...props} />
    </>
  );
}

function Level({ level, ...props }: Props & { level: Place }): ReactNode {
  const { data, error } = useAnswer('tree', { ...level, at: useTime() }, { keepLast: true });
  if (!data) return error ? <p className="p-1.5 text-xs text-muted">{error.message}</p> : <Skeleton />;
  // Datasets that have no schema hang straight from their system.
  if (level.system !== undefined && data.branches.length === 1 && data.branches[0].name === '') {
    return <Level level={{ ...level, schema: '' }} {...props} />;
  }
  return (
    <Rows items={[...data.branches, ...data.datasets]} empty="No datasets to show." className="">
      {(item) =>
        'kind' in item ? (
          <Leaf dataset={item} {...props} />
        ) : (
          <Branch key={item.name} branch={item} parent={level} {...props} />
        )
      }
    </Rows>
  );
}

function Branch({
  branch,
  parent,
  ...props
}: Props & { branch: Tree['branches'][number]; parent: Place }): ReactNode {
  const isSystem = parent.system === undefined;
  const level = isSystem ? { system: branch.name } : { ...parent, schema: branch.name };
  const place = props.current === null ? undefined : placeOf(props.current);
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? (place?.system === level.system && (isSystem || place?.schema === branch.name));
  const name = branch.name || '(top level)';
  const SystemIcon = branch.outside ? Globe : Library;
  return (
    <>
      <button
        className={ROW}
        aria-expanded={open}
        aria-label={`${name}, ${counted(branch.datasets, 'dataset')}`}
        onClick={() => setChosen(!open)}
      >
        <ChevronRight className={clsx('size-3 text-muted transition-transform', open && 'rotate-90')} />
        {isSystem && <SystemIcon className="text-muted" />}
        {isSystem && <SystemBadge name={name} />}
        <Name whole={name}>{(isSystem && systemOf(name) && withoutScheme(name)) || name}</Name>
        <span className="ml-auto text-2xs text-muted tabular-nums">{formatCount(branch.datasets)}</span>
      </button>
      {open && (
        <div className="ml-3 border-l pl-1">
          <Level level={level} {...props} />
        </div>
      )}
    </>
  );
}

function Leaf({ dataset, current, onOpen }: Props & { dataset: Tree['datasets'][number] }): ReactNode {
  return (
    <Link
      href={detailsHref(dataset, useTime())}
      prefetch={false}
      onClick={onOpen}
      aria-label={dataset.gone ? `${dataset.label}, gone` : dataset.label}
      aria-current={dataset.name === current ? 'page' : undefined}
      className={clsx(ROW, 'aria-[current]:bg-accent-soft aria-[current]:text-accent')}
    >
      <KindIcon kind={dataset.kind} />
      <Name whole={dataset.name}>{dataset.label}</Name>
      {dataset.gone && <GoneBadge />}
    </Link>
  );
}
