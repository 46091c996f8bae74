import { HOME } from './notation';

/** Cases share one store, and stay apart because each has its own word in place of `farm`. */
export class Namespace {
  readonly word: string;

  constructor(number: number) {
    this.word = `${HOME}${String(number).padStart(3, '0')}`;
  }

  enter<Value>(value: Value): Value {
    const suffix = this.word.slice(HOME.length);
    return JSON.parse(JSON.stringify(value).replace(new RegExp(HOME, 'gi'), (word) => word + suffix));
  }

  leave<Value>(value: Value): Value {
    return JSON.parse(
      JSON.stringify(value).replace(new RegExp(this.word, 'gi'), (word) => word.slice(0, HOME.length)),
    );
  }
}
