import { type ReactNode, useState } from 'react';
import { TabBody } from '@/components/states/tab-parts';
import { useMayDeclare } from '@/components/ui/declare-link';
import type { DeclarationChanged } from '@/lib/answers/shapes/declared';
import { DeclarationForm } from './declaration-form';
import { DeclarationList } from './declaration-list';
import { DeclarationView } from './declaration-view';
import { useDeclaredView } from './use-declared-view';

const NO_FORM = { form: null, source: null, target: null };

export function DeclaredTab(): ReactNode {
  const [{ open, form, source, target }, set] = useDeclaredView();
  const mayDeclare = useMayDeclare();
  const [changed, setChanged] = useState<DeclarationChanged>();
  const onChanged = (latest: DeclarationChanged): void => {
    setChanged(latest);
    // Back should not lead to a form that was sent.
    void set({ ...NO_FORM, open: latest.name, page: null }, { history: 'replace' });
  };
  return (
    <TabBody>
      {open ? (
        <DeclarationView key={open} name={open} changed={changed} onChanged={onChanged} />
      ) : form && mayDeclare ? (
        <DeclarationForm
          start={{ source: source ?? '', target: target ?? '' }}
          onChanged={onChanged}
          onCancel={() => set(NO_FORM)}
        />
      ) : (
        <DeclarationList />
      )}
    </TabBody>
  );
}
