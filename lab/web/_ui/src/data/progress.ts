// A student's answers to the exercises. They are kept in the browser from one visit to the next, if it allows that.

export interface Question { name: string; text: string; points: number; language: "" | "sql" | "ra"; forbidden: string[] | null }

type Named = Pick<Question, "name">;

/** The answer that was written last, and the last one that was right. */
interface Answers { last?: string; right?: string }

/** What the browser has refused to store lasts as long as the page. */
const unstored = new Map<string, string>();

export class Progress {
  constructor(private readonly title: string) {}

  private keyOf({ name }: Named) {
    return `rellab ${new URL(".", location.href).pathname} ${this.title} ${name}`;
  }

  private read(question: Named): Answers {
    try {
      return JSON.parse(unstored.get(this.keyOf(question)) ?? localStorage.getItem(this.keyOf(question)) ?? "{}");
    } catch {
      return {};
    }
  }

  private write(question: Named, change: Answers) {
    const text = JSON.stringify({ ...this.read(question), ...change });
    try {
      localStorage.setItem(this.keyOf(question), text);
      unstored.delete(this.keyOf(question));
    } catch {
      unstored.set(this.keyOf(question), text);
    }
  }

  lastAnswer(question: Question) {
    return this.read(question).last ?? "";
  }

  rightAnswer(question: Question) {
    return this.read(question).right;
  }

  keep(question: Named, last: string) {
    this.write(question, { last });
  }

  /** A right answer stays while others are tried. It goes only if it is itself found wrong, as after a change to the question. */
  mark(question: Question, text: string, isRight: boolean) {
    if (isRight || text === this.rightAnswer(question)) this.write(question, { right: isRight ? text : undefined });
  }

  /** Returns a file that rellab grade reads, with each right answer, or else the last. */
  asSubmission(questions: Question[]) {
    const answered = questions.map((question) => [question.name, this.rightAnswer(question) ?? this.lastAnswer(question)]).filter(([, text]) => text.trim());
    return answered.map(([name, text]) => `-- Question ${name}\n${text.trim()}\n`).join("\n");
  }
}
