import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Field, FIELD } from '@/components/ui/form-dialog';

export const NO_OPTIONS = { catalog: '', schema: '', variables: '', asOf: '' };
export type Options = typeof NO_OPTIONS;

export function queryOf({ catalog, schema, variables, asOf }: Options): object {
  return {
    catalog: catalog.trim() || null,
    schema: schema.trim() || null,
    var: variables.split('\n').flatMap((line) => line.trim() || []),
    as_of: asOf ? `${asOf}Z` : null,
  };
}

interface Props {
  options: Options;
  onChange: (options: Options) => void;
  /** Only an admin may date an import. */
  mayDate: boolean;
}

export function OptionFields({ options, onChange, mayDate }: Props): ReactNode {
  const bound = (name: keyof Options): object => ({
    value: options[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...options, [name]: target.value }),
    spellCheck: false,
    autoComplete: 'off',
    className: clsx(FIELD, name !== 'asOf' && 'font-mono'),
  });
  return (
    <details className="group">
      <summary className="flex w-fit list-none items-center gap-1 text-xs font-medium">
        <ChevronRight className="text-muted group-open:rotate-90" /> Options
      </summary>
      <div className="mt-3 grid gap-4 md:grid-cols-2">
        <Field label="Catalog" hint="Of names in code that have none">
          <input {...bound('catalog')} />
        </Field>
        <Field label="Schema" hint="Likewise">
          <input {...bound('schema')} />
        </Field>
        <Field label="Variables" hint="NAME=VALUE, one a line">
          <textarea rows={2} {...bound('variables')} />
        </Field>
        {mayDate && (
          <Field label="As of" hint="In UTC; now if left empty">
            <input type="datetime-local" max="9999-12-31T23:59" {...bound('asOf')} />
          </Field>
        )}
      </div>
    </details>
  );
}
