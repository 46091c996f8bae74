import { Command } from 'cmdk';
import { CornerDownLeft, MessageCircleQuestion, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { Prose } from '@/components/ui/prose';
import { counted } from '@/lib/model/wording';
import type { Asked, Choice, Reading } from '@/lib/answers/shapes/english';
import { ResultItem } from './result-item';
import type { Question } from './use-question';

const withGaps = z.object({ gaps: z.array(z.unknown()) });

function Group({ heading, children }: { heading: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Command.Group heading={<p className="px-2.5 pt-1.5 pb-1 text-2xs text-muted">{heading}</p>}>
      {children}
    </Command.Group>
  );
}

function Answer({ answer, failure }: Pick<Question, 'answer' | 'failure'>): ReactNode {
  if (!answer) return <span className="text-muted">{failure?.message ?? 'Answering…'}</span>;
  const gaps = withGaps.safeParse(answer.answer).data?.gaps.length ?? 0;
  return (
    <>
      <Prose>{answer.summary}</Prose>
      {gaps > 0 && (
        <span className="mt-1 flex items-center gap-1.5 text-2xs text-muted">
          <TriangleAlert className="text-warn" /> This answer has {counted(gaps, 'gap')}.
        </span>
      )}
    </>
  );
}

interface ReadingProps {
  reading: Reading;
  question: Question;
  onOpen: (reading: Reading) => void;
}

/** How the text was read, and its answer in one line. */
export function ReadingItem({ reading, question, onOpen }: ReadingProps): ReactNode {
  return (
    <Command.Item
      value="the question"
      onSelect={() => onOpen(reading)}
      className="menu-item items-start gap-2.5 px-2.5 py-2 text-xs leading-5"
    >
      <MessageCircleQuestion className="mt-0.75 text-accent" />
      <span className="min-w-0 flex-1 wrap-anywhere *:block">
        <span className="font-medium">
          <Prose>{reading.said}</Prose>
        </span>
        {question.read?.corrections.map(({ typed, read }) => (
          <span key={typed} className="text-2xs text-muted">
            Took “{typed}” for “{read}”.
          </span>
        ))}
        <span aria-live="polite" className="mt-1">
          <Answer {...question} />
        </span>
      </span>
      <CornerDownLeft className="mt-0.75 text-muted max-md:hidden" />
    </Command.Item>
  );
}

/** What a name in the question may mean. */
export function ChoiceItems({
  asked,
  onOpen,
}: {
  asked: Asked;
  onOpen: (reading: Reading) => void;
}): ReactNode {
  if (asked.choices.length === 0) return null;
  const item = (choice: Choice): ReactNode => (
    <ResultItem
      key={choice.q}
      value={`choice ${choice.q}`}
      result={choice}
      onSelect={() => onOpen(choice.reading)}
    />
  );
  return (
    <Group heading={asked.status === 'ambiguous' ? <Prose>{asked.summary}</Prose> : 'Did you mean'}>
      {asked.choices.map(item)}
    </Group>
  );
}

/** Choosing one types it. */
export function ExampleItems({
  examples,
  onType,
}: {
  examples: string[];
  onType: (text: string) => void;
}): ReactNode {
  if (examples.length === 0) return null;
  return (
    <Group heading="Try asking">
      {examples.map((example) => (
        <Command.Item
          key={example}
          value={`example ${example}`}
          onSelect={() => onType(example)}
          className="menu-item gap-2.5 px-2.5 text-xs"
        >
          <MessageCircleQuestion className="text-muted" /> <span className="truncate">{example}</span>
        </Command.Item>
      ))}
    </Group>
  );
}
