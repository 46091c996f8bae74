import clsx from 'clsx';
import { type ReactNode, useId } from 'react';
import { useDebounce } from 'use-debounce';
import { useAnswer } from '@/components/api/use-answer';
import { Field, FIELD } from '@/components/ui/form-dialog';
import { kindLabel } from '@/components/ui/kind';
import type { SearchResult } from '@/lib/answers/shapes/search';
import { roleOf } from '@/lib/model/kinds';
import { MAX_NAME_LENGTH, nodeKey } from '@/lib/model/names';

export interface Completion {
  names: SearchResult[];
  /** Those of the dataset that the text names, if it is known. */
  columns: string[];
  isNew: boolean;
}

export function useCompletion(text: string): Completion {
  const [typed] = useDebounce(text.trim(), 120);
  const search = useAnswer(
    'search',
    { q: typed.slice(-200), limit: 100 },
    { enabled: typed !== '', keepLast: true },
  );
  const names = (search.data?.results ?? []).filter(
    ({ kind }) => kind !== 'column' && roleOf(kind) !== 'process',
  );
  const known = names.find(({ name }) => nodeKey(name) === nodeKey(typed));
  const enabled = known !== undefined && known.kind !== 'column' && roleOf(known.kind) === 'dataset';
  const dataset = useAnswer('dataset', { node: known?.name }, { enabled });
  const isSettled = typed === text.trim() && search.isSuccess && !search.isPlaceholderData;
  return {
    names,
    columns: dataset.data?.columns.map(({ column }) => column) ?? [],
    isNew: typed !== '' && isSettled && !known && !search.data.more,
  };
}

interface Props {
  label: string;
  example: string;
  value: string;
  onChange: (value: string) => void;
  completion: Completion;
  autoFocus?: boolean;
}

export function NameField({ label, example, onChange, completion, ...input }: Props): ReactNode {
  const list = useId();
  return (
    <>
      <Field label={label} hint={completion.isNew ? 'Not known yet, so it will be added' : ''}>
        <input
          {...input}
          required
          list={list}
          autoComplete="off"
          spellCheck={false}
          maxLength={MAX_NAME_LENGTH}
          placeholder={example}
          onChange={({ target }) => onChange(target.value)}
          className={clsx(FIELD, 'font-mono')}
        />
      </Field>
      <datalist id={list}>
        {completion.names.slice(0, 20).map(({ name, kind }) => (
          <option key={name} value={name} label={kindLabel(kind)} />
        ))}
      </datalist>
    </>
  );
}
