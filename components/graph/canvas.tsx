import { Maximize, Minus, Plus } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Selection } from '@/components/view/use-view';
import { nearestSpot, spotTowards } from './arrow-keys';
import { CardBox, GroupBox, type SpotProps } from './boxes';
import type { Drawing, Spot, Wire } from './drawing';
import { wiresThrough } from './highlight';
import { useCamera } from './use-camera';
import { Legend, Wires } from './wires';

const ZOOM_STEP = 1.3;
/** More lines than this are drawn faintly, until one path is picked out. */
const MANY_WIRES = 80;

export interface CanvasProps {
  selection: Selection | null;
  /** Pixels at the right that the side panel lies over. */
  covered: number;
  onSelect: (selection: Selection | null) => void;
  onTrace: (name: string) => void;
  onOpen: (group: string) => void;
  /** Further buttons, beside the legend. */
  children?: ReactNode;
  /** Drawn over the cards, and moved with them. */
  overlay?: ReactNode;
}

export function Canvas({ drawing, ...props }: CanvasProps & { drawing: Drawing }): ReactNode {
  const { selection, covered, onSelect, onTrace, onOpen } = props;
  const { root, cards, groups, spots, wires } = drawing;
  const viewport = useRef<HTMLDivElement>(null);
  const camera = useCamera(viewport, covered);
  const boxes = [...cards, ...groups];
  const spotNamed = (name: string | undefined): Spot | undefined => spots.find((spot) => spot.name === name);

  const openCamera = useEffectEvent(() => camera.open(boxes));
  useLayoutEffect(() => openCamera(), []);

  const selected = spotNamed(selection?.name);
  const revealSelected = useEffectEvent(() => selected && camera.reveal(selected));
  useEffect(() => void revealSelected(), [selected?.name]);

  // The graph is one tab stop, and arrow keys move within it. A group that opens hands the focus on.
  const [focused, setFocused] = useState<Spot>();
  const cursor = focused
    ? (spotNamed(focused.name) ?? nearestSpot(spots, focused))
    : (selected ?? spotNamed(root.name) ?? spots[0]);
  const focus = (spot: Spot | undefined): void =>
    viewport.current?.querySelector<HTMLElement>(`[data-spot="${CSS.escape(spot?.name ?? '')}"]`)?.focus();
  const regainFocus = useEffectEvent(
    () => focused && document.activeElement === document.body && focus(cursor),
  );
  useEffect(() => void regainFocus(), [cursor?.name]);

  // New lineage lays the graph out anew. What the reader was looking at stays where it was.
  const drawn = useRef(drawing);
  const keepPlace = useEffectEvent(({ spots: before }: Drawing) => {
    const chosen = [selection?.name, focused?.name, root.name];
    const inOrder = [...chosen.flatMap((name) => before.find((spot) => spot.name === name) ?? []), ...before];
    camera.follow(
      inOrder.flatMap((spot): [Spot, Spot][] => {
        const moved = spotNamed(spot.name);
        return moved ? [[spot, moved]] : [];
      }),
    );
  });
  useLayoutEffect(() => {
    if (drawn.current.version !== drawing.version) keepPlace(drawn.current);
    drawn.current = drawing;
  }, [drawing]);

  const [hovered, setHovered] = useState<string>();
  const litWires = useMemo(() => {
    if (hovered) return [...wiresThrough(drawing, hovered)];
    if (selection?.from)
      return drawing.wires.filter(({ from, to }) => from === selection.from && to === selection.name);
    return selection ? [...wiresThrough(drawing, selection.name)] : [];
  }, [drawing, hovered, selection]);
  const lit = new Set(litWires.flatMap(({ from, to }) => [from, to]));

  const pickWire = useCallback(
    ({ group, from, to }: Wire) => (group ? onOpen(group) : onSelect({ name: to, from })),
    [onOpen, onSelect],
  );

  const spotProps: SpotProps = (name) => ({
    'data-spot': name,
    tabIndex: name === cursor?.name ? 0 : -1,
    onPointerEnter: () => setHovered(name),
    onPointerLeave: () => setHovered(undefined),
    onFocus: ({ currentTarget }) => {
      const spot = spotNamed(name) as Spot;
      setFocused(spot);
      if (currentTarget.matches(':focus-visible')) camera.reveal(spot);
    },
    ...(groups.some(({ id }) => id === name)
      ? { onClick: () => onOpen(name) }
      : {
          'aria-pressed': name === selection?.name && !selection.from,
          onClick: () => onSelect({ name }),
          onDoubleClick: () => onTrace(name),
        }),
  });

  const tools = [
    { label: 'Zoom out', key: '-', Icon: Minus, run: () => camera.zoomBy(1 / ZOOM_STEP) },
    { label: 'Zoom in', key: '+', Icon: Plus, run: () => camera.zoomBy(ZOOM_STEP) },
    { label: 'Fit everything', key: '0', Icon: Maximize, run: () => camera.fit(boxes) },
  ];

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.metaKey || event.ctrlKey || event.altKey) return;
    tools.find(({ key }) => key === event.key)?.run();
    const next = cursor && spotTowards(spots, cursor, event.key);
    if (next) event.preventDefault();
    focus(next);
  };

  return (
    <>
      <div
        ref={viewport}
        role="application"
        aria-label="Lineage graph. Arrow keys move, Enter selects."
        className="absolute inset-0 cursor-grab overflow-clip select-none active:cursor-grabbing"
        onKeyDown={onKeyDown}
        onClick={({ target, currentTarget }) => target === currentTarget && selection && onSelect(null)}
      >
        <div className="absolute origin-top-left [text-rendering:geometricPrecision] motion-safe:data-glide:transition-transform">
          <Wires
            wires={wires}
            onPick={pickWire}
            className={
              litWires.length > 0 || wires.length > MANY_WIRES || wires.some(({ change }) => change)
                ? 'text-wire-faint'
                : 'text-wire'
            }
          />
          <Wires wires={litWires} onPick={pickWire} lit />
          {cards.map((card) => (
            <CardBox key={card.name} card={card} root={root} lit={lit} spotProps={spotProps} />
          ))}
          {groups.map((group) => (
            <GroupBox key={group.id} group={group} spotProps={spotProps} />
          ))}
          {props.overlay}
        </div>
      </div>
      <div
        style={{ right: covered }}
        className="pointer-events-none absolute bottom-0 left-0 flex flex-wrap-reverse gap-2 p-3 *:pointer-events-auto *:shadow-float"
      >
        <div className="flex rounded-md border bg-raised">
          {tools.map(({ label, key, Icon, run }) => (
            <button
              key={key}
              className="control-icon"
              aria-label={label}
              title={`${label} (${key})`}
              onClick={run}
            >
              <Icon />
            </button>
          ))}
        </div>
        <Legend wires={wires} />
        {props.children}
      </div>
    </>
  );
}
