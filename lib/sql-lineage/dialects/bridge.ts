/** SQL of another dialect as Databricks SQL with the same lineage, and the way back to what was written. */
import { Problem } from '@/lib/model/errors';
import { isPath } from '@/lib/model/names';
import { formatCount } from '@/lib/model/wording';
import { BLANK, disguised } from './disguise';
import { rephrased, type Speech } from './phrases';
import { piecesOf, type Piece } from './pieces';
import { inNativeForm, statementsOf } from './statements';

/** The bridge runs on the main thread. */
const MAX_LENGTH = 1_000_000;

export interface BridgedStatement {
  /** Where it starts in the bridged text. */
  start: number;
  pieces: Piece[];
  /** Why it is left out of that text. */
  refusal?: string;
  /** A parameter stands for a condition or clause of it. */
  isOpen?: boolean;
}

export class Bridge {
  text = '';
  readonly statements: BridgedStatement[] = [];
  private readonly starts = new Map<number, number>();
  private readonly ends = new Map<number, number>();

  /** Throws a `Problem` if the text cannot even be parted into statements. */
  constructor(
    private readonly source: string,
    private readonly speech: Speech,
  ) {
    if (source.length > MAX_LENGTH)
      throw new Problem('too_large', `It is longer than ${formatCount(MAX_LENGTH)} characters.`);
    const { dialect } = speech;
    for (const pieces of statementsOf(piecesOf(source, dialect), dialect)) {
      const statement: BridgedStatement = { start: this.text.length, pieces };
      this.statements.push(statement);
      const onOpenCode = (): void => void (statement.isOpen = true);
      try {
        this.write(inNativeForm(rephrased(pieces, { ...speech, onOpenCode }, 'START'), dialect));
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        statement.refusal = error.message;
      }
      this.text += ';\n';
    }
  }

  /** What was written for the expression that starts here in the bridged text. */
  written(start: number, expression: string): string | undefined {
    const [from, to] = [this.starts.get(start), this.ends.get(start + expression.length)];
    if (from === undefined || to === undefined || !this.text.startsWith(expression, start)) return undefined;
    return this.source.slice(from, to) || undefined;
  }

  private write(pieces: Piece[]): void {
    pieces.forEach((each, at) => {
      const before = pieces[at - 1];
      const touches =
        before?.end === each.start &&
        (before.type === 'symbol' || each.type === 'symbol' || each.type === 'group');
      if (before && !touches) this.text += ' ';
      this.starts.set(this.text.length, each.start);
      this.text += each.type === 'name' ? `\`${this.nameOf(each)}\`` : each.text;
      if (each.type === 'group') {
        this.write(each.inner);
        this.text += each.key === '(' ? ')' : ']';
      }
      this.ends.set(this.text.length, each.end);
    });
  }

  private nameOf({ text }: Piece): string {
    if (this.speech.dialect === 'databricks' && isPath(text)) return text.replaceAll('`', '``');
    return disguised(text) || BLANK;
  }
}
