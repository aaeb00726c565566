// The operators of the algebra, for the palette, for completion and for the reference.

export interface Sign {
  sign: string;
  name: string;
  /** What may be typed in its place, and by which completion finds it. */
  word: string;
  /** A unary operator comes before its input, and a binary one between two. A connective is part of an expression. */
  kind: "unary" | "binary" | "connective";
  /** What the palette inserts in a query, and in a law if the language of laws has the sign. Each ‹…› is a place to fill. */
  form: string;
  lawForm?: string;
  /** What SQL writes for it. */
  sql?: string;
}

export interface Entry extends Sign {
  meaning: string;
  /** The example is a query on the tables `author` and `book`, or on its own. It answers the question. */
  question: string;
  example: string;
}

const oldBooks = "π author_id (σ publish_year < 1830 (book))";
const dearBooks = "π author_id (σ price > 10 (book))";
const authorsAndBooks = (sign: string) => `π lname, title (author ${sign} author.id = author_id book)`;
const authorsByKey = "ρ author_id ← id (author)";

export const operators: Entry[] = [
  {
    sign: "σ",
    name: "Selection",
    word: "sigma",
    kind: "unary",
    form: "σ ‹condition› (‹relation›)",
    lawForm: "σ[p](‹relation›)",
    sql: "WHERE",
    meaning: "Keeps the rows for which the condition is true.",
    question: "Books from after 1850",
    example: "σ publish_year > 1850 (book)",
  },
  {
    sign: "π",
    name: "Projection",
    word: "pi",
    kind: "unary",
    form: "π ‹columns› (‹relation›)",
    lawForm: "π[A](‹relation›)",
    sql: "SELECT DISTINCT",
    meaning: "Keeps or computes some columns. Rows that become equal count once.",
    question: "Each title, with twice its price",
    example: "π title, price * 2 → doubled (book)",
  },
  {
    sign: "ρ",
    name: "Renaming",
    word: "rho",
    kind: "unary",
    form: "ρ ‹name› (‹relation›)",
    sql: "AS",
    meaning: "Renames a relation, so that it can be joined with itself. ρ new ← old renames a column.",
    question: "Pairs of books from the same year",
    example: "π a.title, b.title (ρ a (book) ⨝ a.publish_year = b.publish_year ∧ a.id < b.id ρ b (book))",
  },
  {
    sign: "γ",
    name: "Grouping",
    word: "gamma",
    kind: "unary",
    form: "γ ‹columns›; count(*) → n (‹relation›)",
    lawForm: "γ[K; F](‹relation›)",
    sql: "GROUP BY",
    meaning: "Gives one row for each group, with its count, sum, avg, min or max.",
    question: "How many books each author has",
    example: "γ author_id; count(*) → books (book)",
  },
  {
    sign: "τ",
    name: "Sorting",
    word: "tau",
    kind: "unary",
    form: "τ ‹columns› (‹relation›)",
    lawForm: "τ[K](‹relation›)",
    sql: "ORDER BY",
    meaning: "Sorts the rows.",
    question: "The newest book first",
    example: "τ publish_year desc (book)",
  },
  {
    sign: "δ",
    name: "Duplicate elimination",
    word: "delta",
    kind: "unary",
    form: "δ (‹relation›)",
    lawForm: "δ(‹relation›)",
    sql: "DISTINCT",
    meaning: "Removes repeated rows. Only bags have any, so begin the text with bags; to see it work.",
    question: "Each author once",
    example: "bags;\nδ (π author_id (book))",
  },
  {
    sign: "⨯",
    name: "Product",
    word: "cross join",
    kind: "binary",
    form: "⨯ ‹relation›",
    lawForm: "⨯ ‹relation›",
    sql: "CROSS JOIN",
    meaning: "Pairs each row on the left with each row on the right.",
    question: "Every author with every title",
    example: "π lname (author) ⨯ π title (book)",
  },
  {
    sign: "⨝",
    name: "Natural join",
    word: "natural join",
    kind: "binary",
    form: "⨝ ‹relation›",
    sql: "NATURAL JOIN",
    meaning: "Pairs the rows that agree in all columns of the same name.",
    question: "Who wrote what",
    example: `π lname, title (${authorsByKey} ⨝ book)`,
  },
  {
    sign: "⨝θ",
    name: "Theta join",
    word: "join",
    kind: "binary",
    form: "⨝ ‹condition› ‹relation›",
    lawForm: "⋈[q] ‹relation›",
    sql: "JOIN … ON",
    meaning: "Pairs the rows for which the condition is true.",
    question: "Who wrote what",
    example: authorsAndBooks("⨝"),
  },
  {
    sign: "⟕",
    name: "Left outer join",
    word: "left join",
    kind: "binary",
    form: "⟕ ‹condition› ‹relation›",
    lawForm: "⟕[q] ‹relation›",
    sql: "LEFT JOIN",
    meaning: "Also keeps the left rows that have no match, padded with NULLs. Without a condition it is natural.",
    question: "Authors, even those with no book",
    example: authorsAndBooks("⟕"),
  },
  {
    sign: "⟖",
    name: "Right outer join",
    word: "right join",
    kind: "binary",
    form: "⟖ ‹condition› ‹relation›",
    lawForm: "⟖[q] ‹relation›",
    sql: "RIGHT JOIN",
    meaning: "Also keeps the right rows that have no match.",
    question: "Books, even those with no author",
    example: authorsAndBooks("⟖"),
  },
  {
    sign: "⟗",
    name: "Full outer join",
    word: "full join",
    kind: "binary",
    form: "⟗ ‹condition› ‹relation›",
    lawForm: "⟗[q] ‹relation›",
    sql: "FULL JOIN",
    meaning: "Also keeps the rows of either side that have no match.",
    question: "All authors and all books",
    example: authorsAndBooks("⟗"),
  },
  {
    sign: "⋉",
    name: "Left semi join",
    word: "left semi join",
    kind: "binary",
    form: "⋉ ‹relation›",
    lawForm: "⋉[q] ‹relation›",
    sql: "EXISTS",
    meaning: "Keeps the left rows that have a match in the natural join.",
    question: "Authors who have a book",
    example: `${authorsByKey} ⋉ book`,
  },
  {
    sign: "⋊",
    name: "Right semi join",
    word: "right semi join",
    kind: "binary",
    form: "⋊ ‹relation›",
    sql: "EXISTS",
    meaning: "Keeps the right rows that have a match in the natural join.",
    question: "Books that have an author",
    example: `${authorsByKey} ⋊ book`,
  },
  {
    sign: "▷",
    name: "Anti join",
    word: "anti join",
    kind: "binary",
    form: "▷ ‹condition› ‹relation›",
    lawForm: "▷[q] ‹relation›",
    sql: "NOT EXISTS",
    meaning: "Keeps the left rows that have no match.",
    question: "Authors who have no book",
    example: "author ▷ author.id = author_id book",
  },
  {
    sign: "÷",
    name: "Division",
    word: "/",
    kind: "binary",
    form: "÷ ‹relation›",
    lawForm: "÷ ‹relation›",
    meaning: "Answers “for all”: it keeps the values that the left side pairs with every row on the right.",
    question: "Students who take all required courses",
    example: [
      "takes = { student, course\n  Ada, logic\n  Ada, databases\n  Bob, logic }",
      "required = { course\n  logic\n  databases }",
      "takes ÷ required",
    ].join("\n"),
  },
  {
    sign: "∪",
    name: "Union",
    word: "union",
    kind: "binary",
    form: "∪ ‹relation›",
    lawForm: "∪ ‹relation›",
    sql: "UNION",
    meaning: "The rows that are on either side. Both must have columns of the same types.",
    question: "Authors of an old book or a dear one",
    example: `${oldBooks} ∪ ${dearBooks}`,
  },
  {
    sign: "∩",
    name: "Intersection",
    word: "intersect",
    kind: "binary",
    form: "∩ ‹relation›",
    lawForm: "∩ ‹relation›",
    sql: "INTERSECT",
    meaning: "The rows that are on both sides.",
    question: "Authors of an old book and a dear one",
    example: `${oldBooks} ∩ ${dearBooks}`,
  },
  {
    sign: "−",
    name: "Difference",
    word: "except",
    kind: "binary",
    form: "− ‹relation›",
    lawForm: "− ‹relation›",
    sql: "EXCEPT",
    meaning: "The rows on the left that are not on the right.",
    question: "Authors of an old book, but of no dear one",
    example: `${oldBooks} − ${dearBooks}`,
  },
];

const connective = (sign: string, name: string, word: string, sql?: string): Sign => ({
  sign,
  name,
  word,
  kind: "connective",
  form: sign,
  lawForm: sql && sign,
  sql,
});

export const connectives = [
  connective("∧", "And", "and", "AND"),
  connective("∨", "Or", "or", "OR"),
  connective("¬", "Not", "not", "NOT"),
  connective("≠", "Unequal", "!=", "<>"),
  connective("≤", "At most", "<=", "<="),
  connective("≥", "At least", ">=", ">="),
  connective("→", "Is named", "->", "AS"),
  connective("←", "Names", "<-"),
];

export const signs: Sign[] = [...operators, ...connectives];
