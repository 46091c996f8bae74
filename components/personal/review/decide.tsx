import { Gavel } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { operate } from '@/components/api/operate';
import { Field, FIELD } from '@/components/ui/form-dialog';
import { Name } from '@/components/ui/name';
import { type Choice, CHOICES, MAX_REMARK } from '@/lib/answers/shapes/stewards';
import { counted } from '@/lib/model/wording';
import { RecordingDialog } from './recording-dialog';
import { MEANINGS, VERDICT_LABELS } from './verdicts';

const NAMES_SHOWN = 4;

export function Subjects({ names }: { names: string[] }): ReactNode {
  const more = names.length - NAMES_SHOWN;
  return (
    <div className="rounded-md bg-sunken px-2.5 py-1.5 text-xs leading-5">
      {names.slice(0, NAMES_SHOWN).map((name) => (
        <Name key={name}>{name}</Name>
      ))}
      {more > 0 && <p className="text-muted">and {counted(more, 'other')}</p>}
    </div>
  );
}

export function Reason(): ReactNode {
  return (
    <Field label="Reason" hint="Whoever sees the column can read it">
      <textarea name="reason" required rows={2} maxLength={MAX_REMARK} className={FIELD} />
    </Field>
  );
}

interface Earlier {
  verdict?: Choice;
  classes?: string[];
}

function Verdict(earlier: Earlier): ReactNode {
  const [verdict, setVerdict] = useState(earlier.verdict);
  return (
    <>
      <fieldset className="text-xs">
        <legend className="mb-1 font-medium">Decision</legend>
        {CHOICES.map((choice) => (
          <label key={choice} className="flex min-h-6 items-center gap-2">
            <input
              type="radio"
              name="verdict"
              required
              value={choice}
              checked={choice === verdict}
              onChange={() => setVerdict(choice)}
              className="accent-accent outline-offset-1"
            />
            <span className="w-22 shrink-0">
              {choice === 'withdraw' ? 'Withdraw' : VERDICT_LABELS[choice]}
            </span>{' '}
            <span className="text-muted">{MEANINGS[choice]}</span>
          </label>
        ))}
      </fieldset>
      {verdict === 'personal' && (
        <Field label="Classes" hint="With commas between">
          <input
            name="classes"
            required
            autoComplete="off"
            spellCheck={false}
            placeholder="email_address, name"
            defaultValue={earlier.classes?.join(', ')}
            className={`${FIELD} font-mono`}
          />
        </Field>
      )}
    </>
  );
}

interface Props extends Earlier {
  /** Full names of columns, or of tables for all their columns. */
  columns: string[];
  trigger?: ReactElement;
  /** Called on closing, if something was recorded. */
  onDone?: () => void;
}

/** A button and its dialog; nothing for those who may not decide. */
export function Decide({ columns, trigger, onDone, ...earlier }: Props): ReactNode {
  const record = async ({ verdict, reason, classes = '' }: Record<string, string>): Promise<string> => {
    const named = classes.split(',').filter((name) => name.trim());
    return (await operate('decide', { columns, verdict, reason, classes: named })).summary;
  };
  const button = (
    <button className="control">
      <Gavel className="text-muted" /> Decide
    </button>
  );
  return (
    <RecordingDialog title="Record a decision" trigger={trigger ?? button} onDone={onDone} record={record}>
      <Subjects names={columns} />
      <Verdict {...earlier} />
      <Reason />
      <p className="text-xs text-muted">
        It comes up for review when the column’s sources or SQL change. A tagged column stays tagged.
      </p>
    </RecordingDialog>
  );
}
