import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Plus, TriangleAlert } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { operate } from '@/components/api/operate';
import { Badge } from '@/components/ui/badge';
import { Confirm, Done, FormDialog } from '@/components/ui/form-dialog';
import { Name } from '@/components/ui/name';
import { Prose } from '@/components/ui/prose';
import { Rows } from '@/components/ui/rows';
import type { PreviewRow, ProposedRule, RulePreview } from '@/lib/answers/shapes/stitching';
import { HideField, NameField, ReasonField, RenamesField, renamesIn } from './fields';

type Fields = Record<string, string>;

const OUTCOME_LABELS: Record<PreviewRow['outcome'], string> = {
  joins: 'Joins',
  waits: 'Waits',
  outranked: 'Left',
  has_evidence: 'Left',
  in_catalog: 'Left',
  kept_apart: 'Left',
};
const RULE_FIELDS = ['prefix', 'target', 'renames'];

const ruleOf = ({ prefix, target, renames }: Fields): ProposedRule => ({
  prefix,
  target,
  renames: renamesIn(renames),
});

function Preview({ preview: { summary, warnings, names } }: { preview: RulePreview }): ReactNode {
  return (
    <section aria-label="Preview" className="space-y-2 text-xs leading-5">
      <p role="status" className="font-medium">
        <Prose>{summary}</Prose>
      </p>
      {warnings.map((warning) => (
        <p key={warning} className="flex gap-1.5">
          <TriangleAlert className="mt-0.75 text-warn" />
          <span className="wrap-anywhere">
            <Prose>{warning}</Prose>
          </span>
        </p>
      ))}
      {names.length > 0 && (
        <Rows items={names} first={4} empty="" className="divide-y rounded-md border">
          {({ name, dataset, outcome, note }) => (
            <div className="flex items-start gap-2 px-2.5 py-1.5">
              <div className="min-w-0 flex-1">
                <Name>{name}</Name>
                <Name className="text-muted" whole={dataset}>{`→ ${dataset}`}</Name>
                <p className="text-muted">{note}</p>
              </div>
              <Badge tone={outcome === 'joins' ? 'accent' : 'plain'}>{OUTCOME_LABELS[outcome]}</Badge>
            </div>
          )}
        </Rows>
      )}
    </section>
  );
}

/** A rule is added only after a preview of it as it stands. */
function RuleForm(): ReactNode {
  const client = useQueryClient();
  const preview = useMutation({
    mutationFn: async (fields: Fields) => operate('preview-rule', ruleOf(fields)),
  });
  const add = useMutation({
    mutationFn: async (fields: Fields) =>
      operate('add-rule', { ...ruleOf(fields), reason: fields.reason, hide: Boolean(fields.hide) }),
    onSuccess: () => void client.invalidateQueries({ queryKey: ['answer'] }),
  });
  if (add.data) return <Done>{add.data.summary}</Done>;
  const step = preview.data ? add : preview;
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    step.mutate(Object.fromEntries(new FormData(event.currentTarget)) as Fields);
  }
  function edited({ target }: FormEvent): void {
    if (!RULE_FIELDS.includes((target as HTMLInputElement).name)) return;
    preview.reset();
    add.reset();
  }
  return (
    <form onSubmit={submit} onChange={edited} className="space-y-4">
      <NameField name="prefix" label="Outside names" hint="Such as ORCL.SALES.*" />
      <NameField name="target" label="Are the datasets" hint="Such as main.sales.*" />
      <RenamesField hint="Optional: OLD = NEW or TABLE.OLD = NEW, one a line" />
      {preview.data && (
        <>
          <Preview preview={preview.data} />
          <ReasonField />
          {preview.data.hides && <HideField />}
        </>
      )}
      <Confirm label={preview.data ? 'Add the rule' : 'Preview'} change={step} />
    </form>
  );
}

export function AddRule(): ReactNode {
  const trigger = (
    <button className="control control-primary ml-auto">
      <Plus /> New rule
    </button>
  );
  return (
    <FormDialog title="New alias rule" trigger={trigger}>
      <RuleForm />
    </FormDialog>
  );
}
