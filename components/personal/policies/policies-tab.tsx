import { ChevronDown } from 'lucide-react';
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead, TabBody } from '@/components/states/tab-parts';
import { ExportMenu } from '@/components/ui/export-menu';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { Pager } from '@/components/ui/pager';
import { Section } from '@/components/ui/section';
import { STANDINGS, type Standing } from '@/lib/answers/shapes/policies';
import { NoPolicies } from './no-policies';
import { PolicyCard } from './policy-card';
import { ViolationRows } from './violation-rows';

const PAGE_SIZE = 50;

const PARAMETERS = {
  policy: parseAsString,
  standing: parseAsStringLiteral(STANDINGS),
  page: parseAsInteger.withDefault(1),
};

const CHOICES: Record<Standing | '', string> = {
  '': 'All standings',
  violation: 'Violations',
  possible: 'Possible',
  excepted: 'Excepted',
};

export function PoliciesTab(): ReactNode {
  const { scope } = usePersonalView();
  const [{ page, ...view }, set] = useQueryStates(PARAMETERS, { history: 'push' });
  const question = { ...scope, ...view };
  const answer = useAnswer(
    'pii-violations',
    { ...question, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE },
    { keepLast: true },
  );
  const chosen = CHOICES[view.standing ?? ''];
  const actions = (
    <div className="flex gap-2">
      <Menu
        trigger={
          <button className="control pr-1.5" aria-label={`List: ${chosen}`}>
            {chosen} <ChevronDown className="text-muted" />
          </button>
        }
      >
        <MenuChoices<Standing | ''>
          value={view.standing ?? ''}
          choices={(['', ...STANDINGS] as const).map((each) => [each, CHOICES[each]] as const)}
          onChange={(standing) => set({ standing: standing || null, page: null })}
        />
      </Menu>
      <ExportMenu question="pii-violations" input={question} scope="Every page of this list" />
    </div>
  );
  return (
    <Awaited answer={answer}>
      {(found) =>
        found.policies.length === 0 ? (
          <NoPolicies />
        ) : (
          <TabBody>
            <AnswerHead answer={found} />
            <ul aria-label="Policies" className="grid gap-3 md:grid-cols-2">
              {found.policies.map((policy) => (
                <PolicyCard
                  key={policy.name}
                  policy={policy}
                  isChosen={policy.name === view.policy}
                  onChoose={() =>
                    set({ policy: policy.name === view.policy ? null : policy.name, page: null })
                  }
                />
              ))}
            </ul>
            <div
              aria-busy={answer.isPlaceholderData}
              className="transition-opacity aria-busy:opacity-50 aria-busy:delay-200"
            >
              <Section
                title={`Against ${view.policy ?? 'any policy'}`}
                count={found.matched}
                action={actions}
              >
                <ViolationRows violations={found.violations} />
                <Pager
                  page={page}
                  size={PAGE_SIZE}
                  total={found.matched}
                  onChange={(next) => set({ page: next })}
                />
              </Section>
            </div>
          </TabBody>
        )
      }
    </Awaited>
  );
}
