import type { Input } from '@/components/api/ask';
import { type Awaitable, useAnswer } from '@/components/api/use-answer';
import type { View } from '@/components/view/use-view';
import { isHidden } from '@/components/wording/hidden';
import type { Picture } from '@/lib/answers/shapes/picture';
import { roleOf } from '@/lib/model/kinds';
import { formatName, impliedKind } from '@/lib/model/names';

function draws({ cards }: Picture, name: string): boolean {
  return cards.some((card) =>
    [null, ...card.columns].some((column) => formatName(card.name, column) === name),
  );
}

export function pictureOf({ walk, direction, open, since, uses }: View): Input<'picture'> {
  return { ...walk, direction, open, since, uses };
}

/** The view's picture. A selection that it folds away is asked for apart, so that most clicks ask nothing. */
export function usePicture(view: View): Awaitable<Picture> {
  const { selected } = view;
  const input = pictureOf(view);
  const plain = useAnswer('picture', input, { keepLast: true });
  const drawable = selected !== null && !isHidden(selected) && roleOf(impliedKind(selected)) !== 'process';
  const show = drawable && plain.data && !draws(plain.data, selected) ? selected : undefined;
  const widened = useAnswer('picture', { ...input, show }, { keepLast: true });
  // The side panel is the one to say that a selected name is unknown.
  return widened.error ? plain : widened;
}
