/** An interval in which a process's link holds. */
export interface Span {
  scope_id: number;
  link_id: number;
  process_id: number;
  valid_from: number;
  valid_to: number;
}

/** Each link's spans as a chain of positions, ended by -1. */
export interface Chains {
  firstSpan: Int32Array;
  nextSpan: Int32Array;
}

const NONE = new Int32Array(0);

const keyOf = (span: Span): string =>
  [span.scope_id, span.link_id, span.process_id, span.valid_from, span.valid_to].join();

/** Spans as parallel arrays, each known by its position. Immutable. */
export class Spans {
  readonly scope: Int32Array;
  readonly link: Int32Array;
  readonly process: Int32Array;
  readonly from: Float64Array;
  readonly to: Float64Array;

  constructor(readonly length = 0) {
    this.scope = new Int32Array(length);
    this.link = new Int32Array(length);
    this.process = new Int32Array(length);
    this.from = new Float64Array(length);
    this.to = new Float64Array(length);
  }

  at(span: number): Span {
    return {
      scope_id: this.scope[span],
      link_id: this.link[span],
      process_id: this.process[span],
      valid_from: this.from[span],
      valid_to: this.to[span],
    };
  }

  private put(position: number, span: Span): void {
    this.scope[position] = span.scope_id;
    this.link[position] = span.link_id;
    this.process[position] = span.process_id;
    this.from[position] = span.valid_from;
    this.to[position] = span.valid_to;
  }

  /** Those that pass, and then `added`. */
  filter(test: (span: number) => boolean, added: Span[] = []): Spans {
    const kept = new Int32Array(this.length);
    let count = 0;
    for (let span = 0; span < this.length; span++) if (test(span)) kept[count++] = span;
    const spans = new Spans(count + added.length);
    for (let position = 0; position < count; position++) {
      const span = kept[position];
      spans.scope[position] = this.scope[span];
      spans.link[position] = this.link[span];
      spans.process[position] = this.process[span];
      spans.from[position] = this.from[span];
      spans.to[position] = this.to[span];
    }
    added.forEach((span, index) => spans.put(count + index, span));
    return spans;
  }

  changed(withdrawn: Span[], added: Span[]): Spans {
    if (withdrawn.length + added.length === 0) return this;
    const [links, keys] = [new Set(withdrawn.map((span) => span.link_id)), new Set(withdrawn.map(keyOf))];
    return this.filter((span) => !links.has(this.link[span]) || !keys.has(keyOf(this.at(span))), added);
  }

  /** The few whose link and process pass, as objects. */
  where(test: (link: number, process: number) => boolean): Span[] {
    const found: Span[] = [];
    for (let span = 0; span < this.length; span++)
      if (test(this.link[span], this.process[span])) found.push(this.at(span));
    return found;
  }

  chains(links: number): Chains {
    const firstSpan = new Int32Array(links).fill(-1);
    const nextSpan = new Int32Array(this.length);
    for (let span = 0; span < this.length; span++) {
      nextSpan[span] = firstSpan[this.link[span]];
      firstSpan[this.link[span]] = span;
    }
    return { firstSpan, nextSpan };
  }

  /** Gives the positions of the spans of a node, where `nodeOf` says whose a link is. */
  groupedBy(nodes: number, nodeOf: (link: number) => number): (node: number) => Int32Array {
    const starts = new Int32Array(nodes + 1);
    const owners = new Int32Array(this.length);
    for (let span = 0; span < this.length; span++) starts[(owners[span] = nodeOf(this.link[span])) + 1]++;
    for (let node = 0; node < nodes; node++) starts[node + 1] += starts[node];
    const free = starts.slice();
    const positions = new Int32Array(this.length);
    for (let span = 0; span < this.length; span++) positions[free[owners[span]]++] = span;
    return (node) =>
      starts[node] === starts[node + 1] ? NONE : positions.subarray(starts[node], starts[node + 1]);
  }
}
