import { ask } from '@/lib/answers/ask';
import { edges } from '@/lib/answers/edges';
import type { Edge } from '@/lib/answers/shapes/edges';
import type { Health } from '@/lib/answers/shapes/overview';
import { EDGES, parseInput, type OutputOf, type QuestionName } from '@/lib/answers/shapes/questions';
import { Lineage, type LineageOptions } from '@/lib/graph/lineage';
import type { Engine } from '@/lib/store/engine';
import { Store, type StoreOptions } from '@/lib/store/store';

export interface HeadwaterOptions extends LineageOptions, StoreOptions {
  engine: Engine;
}

/** An open store, and the answers that it gives. */
export class Headwater {
  private constructor(
    readonly store: Store,
    private readonly lineage: Lineage,
  ) {}

  static async open(options: HeadwaterOptions): Promise<Headwater> {
    return Headwater.follow(await Store.open(options.engine, options), options);
  }

  static async follow(store: Store, options: LineageOptions): Promise<Headwater> {
    return new Headwater(store, await Lineage.follow(store, options));
  }

  ask<Name extends QuestionName>(name: Name, input: object): Promise<OutputOf<Name>> {
    return ask(this.lineage, name, input);
  }

  edges(input: object): AsyncIterable<Edge[]> {
    return edges(this.lineage, parseInput(EDGES.input, input));
  }

  health(): Health {
    return { status: 'ok', index: this.lineage.indexState };
  }

  /** Makes the answers include every batch committed so far. */
  refresh(): Promise<void> {
    return this.lineage.refresh();
  }

  indexReady(): Promise<void> {
    return this.lineage.indexLoaded;
  }

  async close(): Promise<void> {
    await this.lineage.close();
    await this.store.close();
  }
}
