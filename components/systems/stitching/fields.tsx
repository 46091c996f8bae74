import type { ReactNode } from 'react';
import { useMe } from '@/components/api/use-me';
import { Field, FIELD } from '@/components/ui/form-dialog';
import { MAX_REMARK } from '@/lib/answers/shapes/stewards';
import type { Rename } from '@/lib/answers/shapes/stitching';
import { MAX_NAME_LENGTH } from '@/lib/model/names';
import { may } from '@/lib/model/rights';
import { splitRename } from '@/lib/model/stitch';

export function useIsAdmin(): boolean {
  const me = useMe().data;
  return me !== undefined && may(me, 'administer');
}

export function ReasonField(): ReactNode {
  return (
    <Field label="Reason" hint="Kept with your name">
      <textarea name="reason" required rows={2} maxLength={MAX_REMARK} className={FIELD} />
    </Field>
  );
}

export function NameField({
  label,
  hint,
  ...input
}: Record<'label' | 'hint' | 'name', string> & { defaultValue?: string }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <input
        {...input}
        required
        autoComplete="off"
        spellCheck={false}
        maxLength={MAX_NAME_LENGTH}
        className={`${FIELD} font-mono`}
      />
    </Field>
  );
}

export function RenamesField({ hint, renames = [] }: { hint: string; renames?: Rename[] }): ReactNode {
  const lines = renames.map(({ from, to }) => `${from} = ${to}`).join('\n');
  return (
    <Field label="Renamed columns" hint={hint}>
      <textarea
        name="renames"
        rows={3}
        spellCheck={false}
        defaultValue={lines}
        className={`${FIELD} font-mono`}
      />
    </Field>
  );
}

/** Reads what was typed in a `RenamesField`. */
export function renamesIn(text: string): Rename[] {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => {
      const rename = splitRename(line);
      if (!rename) throw new Error(`"${line.trim()}" is not OLD = NEW.`);
      return rename;
    });
}

export function HideField(): ReactNode {
  return (
    <label className="flex min-h-6 items-center gap-2 text-xs">
      <input type="checkbox" name="hide" className="accent-accent outline-offset-1" />
      Go on even if that hides an outside name from someone granted it
    </label>
  );
}
