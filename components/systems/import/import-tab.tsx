import { useQueryClient } from '@tanstack/react-query';
import { CircleCheck, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Me, useMe } from '@/components/api/use-me';
import { Awaited } from '@/components/states/awaited';
import { Notice } from '@/components/states/notice';
import { TabBody } from '@/components/states/tab-parts';
import { importPreview } from '@/lib/answers/shapes/preview';
import { messageOf } from '@/lib/model/errors';
import { importReport } from '@/lib/model/import-report';
import { may } from '@/lib/model/rights';
import { formatAmount } from '@/lib/model/units';
import { counted } from '@/lib/model/wording';
import { archiveOf, bytesOf, type Chosen } from './chosen-files';
import { DropZone } from './drop-zone';
import { unreadIn } from './file-report';
import { Imported } from './imported';
import { NO_OPTIONS, OptionFields, queryOf } from './options';
import { Preview } from './preview';
import { Refusal, Working } from './status';
import { useUpload } from './use-upload';

const NAMES_SHOWN = 4;

function chosenInWords(chosen: Chosen): string {
  const tops = [...new Set(Array.from(chosen.keys(), (path) => path.replace(/\/.*/s, '/')))];
  const names = tops.length > NAMES_SHOWN ? [...tops.slice(0, NAMES_SHOWN), '…'] : tops;
  return `${names.join(', ')} (${counted(chosen.size, 'file')}, ${formatAmount(bytesOf(chosen), 'bytes')})`;
}

/** Takes the focus as it appears, since what had it is gone or far away. */
function Outcome({ children }: { children: ReactNode }): ReactNode {
  return (
    <h2
      ref={focusOn}
      tabIndex={-1}
      className="flex items-center gap-2 text-base leading-6.5 font-medium outline-none"
    >
      {children}
    </h2>
  );
}

const focusOn = (element: HTMLElement | null): void => element?.focus();

function Uploader({ me }: { me: Me }): ReactNode {
  const client = useQueryClient();
  const [chosen, setChosen] = useState<Chosen>(new Map());
  const [options, setOptions] = useState(NO_OPTIONS);
  const [fault, setFault] = useState<string>();
  const preview = useUpload('import-preview', importPreview);
  const imported = useUpload('import', importReport);

  // A preview is of certain files and options, and only those may then be imported.
  const forget = (): void => {
    preview.cancel();
    imported.reset();
    setFault(undefined);
  };
  const look = (files: Chosen): void => {
    forget();
    setChosen(files);
    if (files.size > 0)
      preview.mutate({ pack: (...rest) => archiveOf(files, ...rest), query: queryOf(options) });
  };
  const add = (coming: Promise<Chosen>): void =>
    void coming.then(
      (files) => {
        if (files.size === 0) setFault('There is no file to read in that. Hidden files are left out.');
        else look(new Map([...(imported.isSuccess ? [] : chosen), ...files]));
      },
      (error: unknown) => setFault(`That could not be read: ${messageOf(error)}`),
    );
  const store = (): void =>
    preview.variables &&
    imported.mutate(preview.variables, {
      onSettled: () => void client.invalidateQueries({ queryKey: ['answer'] }),
    });

  const error = fault === undefined ? (imported.error ?? preview.error) : new Error(fault);
  const unread = preview.data ? unreadIn(preview.data).length : 0;
  return (
    <TabBody>
      <div inert={imported.isPending} className="space-y-3 inert:opacity-60">
        <DropZone onChosen={add} />
        {chosen.size > 0 && !imported.isSuccess && (
          <div className="flex flex-wrap items-center gap-2 text-xs">
            <span className="mr-auto wrap-anywhere">{chosenInWords(chosen)}</span>
            <button className="control" onClick={() => look(new Map())}>
              Clear
            </button>
            {(preview.isIdle || preview.isError) && (
              <button className="control control-primary" onClick={() => look(chosen)}>
                Preview
              </button>
            )}
          </div>
        )}
        <OptionFields
          options={options}
          mayDate={may(me, 'administer')}
          onChange={(next) => (forget(), setOptions(next))}
        />
      </div>
      {error && <Refusal error={error} />}
      {preview.isPending && (
        <Working progress={preview.progress} work="Reading them for the preview" onCancel={preview.cancel} />
      )}
      {imported.isPending && (
        <Working
          progress={imported.progress}
          work="Importing"
          // Once the server has the files, it goes on without us.
          onCancel={imported.progress.phase === 'reading' ? undefined : imported.cancel}
        />
      )}
      {preview.data && imported.data && (
        <>
          <Outcome>
            <CircleCheck className="size-4 text-good" /> Imported{' '}
            {counted(imported.data.files.length, 'file')}.
          </Outcome>
          <Imported report={imported.data} preview={preview.data} />
        </>
      )}
      {preview.data && !imported.data && !imported.isPending && (
        <>
          <section
            aria-label="Preview"
            className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2"
          >
            <div className="min-w-0 flex-1 basis-80">
              <Outcome>{preview.data.summary}</Outcome>
              <p className="text-xs text-muted">
                {unread > 0 && `The lineage is incomplete: ${counted(unread, 'part')} could not be read. `}
                Nothing is stored until you import.
              </p>
            </div>
            <button className="control control-primary" onClick={store}>
              Import
            </button>
          </section>
          <Preview preview={preview.data} />
        </>
      )}
    </TabBody>
  );
}

export function ImportTab(): ReactNode {
  return (
    <Awaited answer={useMe()}>
      {(me) =>
        may(me, 'declare') ? (
          <Uploader me={me} />
        ) : (
          <Notice icon={<Lock />} title="You may not import files">
            <p className="text-muted">
              It takes a steward or an admin. A Headwater admin decides who has which role.
            </p>
          </Notice>
        )
      }
    </Awaited>
  );
}
