// A teacher's exercises, with the grader's feedback on each answer.
import type { NamedTable, Verdict } from "../api";
import { Progress, type Question } from "../data/progress";
import { button, byId, counted, download, html } from "../dom";
import { marked } from "../messages";
import { drawTable } from "../rows";
import type { Update } from "../state";
import { isStaticSite, post } from "../transport";
import { bar, card, column, drawDatabase, hint, hintAtHoles, row, side, type View } from "./view";

interface Exercises { title: string; questions: Question[] }

interface Mark {
  verdict: Verdict | "error" | "forbidden"; isRight: boolean; explanation: string;
  database: NamedTable[] | null; setup: string[] | null; results: NamedTable[] | null;
}

const headings: Record<Mark["verdict"], string> = { "proved": "Right", "not refuted": "Seems right", "refuted": "Wrong", "error": "Error", "forbidden": "Not allowed" };

const termsOf = ({ points, language, forbidden }: Question) =>
  [counted(points, "point"), language && `in ${language === "sql" ? "SQL" : "algebra"}`, forbidden?.length && `without ${forbidden.join(", ")}`].filter(Boolean).join(" · ");

function drawMark({ verdict, isRight, explanation, database, setup, results }: Mark) {
  const isPlaced = explanation.includes("\n");
  return [
    html("p", { "class": "verdict", "data-verdict": isRight ? verdict : "refuted", "role": "status" }, html("b", {}, headings[verdict]), " ", !isPlaced && explanation),
    isPlaced && html("pre", { class: "refusal" }, ...marked(explanation)),
    database && card("On this database", ...drawDatabase(database, setup ?? [])),
    results && row(...results.map((table) => card(`${table.name}: ${counted(table.count, "row")}`, drawTable(table)))),
  ];
}

/** Asks for the feedback on an answer. It has its own errors, so that the list of questions stays. */
async function feedback(question: Question, text: string, progress: Progress, update: Update, signal: AbortSignal) {
  const offer = (label: string, answer = "") => answer.trim() !== "" && answer !== text && button({}, () => update({ answer }), label);
  const offerLast = () => offer("Bring back my last answer", progress.lastAnswer(question));
  if (!text.trim()) return [hint("Write your answer above, and run it to have it checked. ", offerLast())];
  const unfinished = hintAtHoles(text);
  if (unfinished) return [unfinished];
  // An answer that comes from a link or from Back does not replace the one that the student wrote last.
  if (!progress.lastAnswer(question).trim()) progress.keep(question, text);
  try {
    const mark = await post<Mark>("grade", JSON.stringify({ question: question.name, text }), signal);
    progress.mark(question, text, mark.isRight);
    const right = progress.rightAnswer(question);
    return [...drawMark(mark), bar(html("span"),
      progress.lastAnswer(question) !== right && offerLast(),
      !mark.isRight && offer("Bring back my right answer", right),
      mark.verdict !== "error" && button({}, () => update({ text, view: "plan" }), "See its plan and rows"))];
  } catch (error) {
    signal.throwIfAborted();
    return [html("pre", { class: "refusal", role: "alert" }, (error as Error).message)];
  }
}

const aboutPractice = () => hint("Your answers are kept in this browser, and are not handed in. ",
  isStaticSite && "They are checked here too, so this site holds the solutions, and cannot keep them secret.");

/** It is known once the view has been drawn. */
let progressShown: Progress | undefined;

export const exercises: View = {
  id: "exercises",
  title: "Exercises",
  editors: ["answer"],
  panel: "tables",
  edited: ({ question }, text) => progressShown?.keep({ name: question }, text),
  async draw(state, update, signal) {
    const { title, questions } = await post<Exercises>("exercises", "{}", signal);
    const progress = (progressShown = new Progress(title)), current = questions.find(({ name }) => name === state.question);
    byId("question").replaceChildren(...(current ? [html("h2", {}, `Question ${current.name} `, html("small", {}, termsOf(current))), html("p", {}, current.text)] : []));
    const content = current && (await feedback(current, state.answer, progress, update, signal));

    const list = html("ol", { class: "costs questions" }, ...questions.map((question) => html("li", {},
      button({ "aria-current": question === current, "data-key": `question ${question.name}` },
        () => update({ question: question.name, answer: progress.lastAnswer(question) || progress.rightAnswer(question) || "" }),
        html("span", {}, html("b", {}, `${question.name}. `), question.text), html("span", { class: "done" }, progress.rightAnswer(question) && "✓")))));
    const points = (some: Question[]) => some.reduce((sum, { points }) => sum + points, 0);
    const heading = html("h2", {}, title || "Exercises", " ",
      html("small", { id: "score" }, `${+points(questions.filter((each) => progress.rightAnswer(each))).toFixed(6)} of ${counted(points(questions), "point")}`));
    const save = button({ class: "save" }, () => download("answers.sql", "text/plain", progress.asSubmission(questions)), "Save my answers");
    if (!content) return [html("div", { class: "column overview" }, heading, hint("Choose a question."), list, save, aboutPractice())];
    return [side(heading, list, save), column(...content)];
  },
};
