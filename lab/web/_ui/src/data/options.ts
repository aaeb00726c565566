// The form for the options with which a dropped file is read. docs/data.md describes them.
import { button, choice, html } from "../dom";
import { marked } from "../messages";
import { setOptions, type Source } from "./source";

/** An option is a text with an example, or a choice. */
type Field = [name: string, label: string, values: string | Record<string, string>];

const same = (...values: string[]) => Object.fromEntries(values.map((value) => [value, value]));

const fieldsByKind: Partial<Record<Source["kind"], Field[]>> = {
  script: [["dialect", "The engine that it was written for", { postgres: "PostgreSQL", mysql: "MySQL", sqlite: "SQLite", calcite: "Calcite" }]],
  table: [
    ["format", "Format", same("csv", "tsv", "json", "jsonl", "parquet", "arrow")],
    ["header", "The first row has the names", { true: "yes", false: "no" }],
    ["delimiter", "Between cells", ";"],
    ["encoding", "Encoding", "windows-1252"],
    ["date_format", "Dates", "DD/MM/YYYY"],
    ["decimal_mark", "Decimal mark", ","],
    ["types", "Types of columns", "zip:text, n:int"],
    ["null", "The text for NULL", "-"],
    ["skip", "Lines above the header", "2"],
    ["skip_last", "Lines below the rows", "1"],
    ["header_rows", "Rows of the header", "2"],
    ["null_padding", "Fill short rows with NULL", { true: "yes" }],
    ["quote", "Around a cell", "'"],
    ["escape", "Before a quote in a cell", "\\"],
    ["keep_spaces", "Keep spaces around texts", { true: "yes" }],
    ["rows", "Path to the rows of JSON", "data.items"],
  ],
};

export const hasOptions = ({ kind }: Source) => kind in fieldsByKind;

/** SQL writes a value in single quotes, as errors do when they suggest one. Two of them are the empty text. */
const unquoted = (text: string) => text.match(/^\s*'(.*)'\s*$/)?.[1] ?? text;

/** Shows the form until the file is loaded with its options, or the user gives up. */
export function editOptions(source: Source, changed: () => Promise<unknown>) {
  const fault = html("pre", { class: "refusal", role: "alert" });
  const showFault = (message: string) => {
    fault.hidden = !message;
    fault.replaceChildren(...marked(message));
  };
  const inputs = fieldsByKind[source.kind]!.map(([name, label, values]) => {
    const value = source.options[name] === "" ? "''" : (source.options[name] ?? "");
    const input = typeof values === "string"
      ? html("input", { value, placeholder: `such as ${values}`, autocapitalize: "off", spellcheck: false })
      : choice(label, { "": "automatic", ...values }, value, () => {});
    input.name = name;
    return { input, row: html("label", {}, html("span", {}, label, " ", html("small", {}, label.toLowerCase() !== name && name)), input) };
  });
  const form = html("form", {},
    html("h2", {}, `How to read ${source.label}`), fault,
    html("div", { class: "fields" }, ...inputs.map(({ row }) => row)),
    html("p", { class: "bar" }, html("span", { class: "hint" }, "What is left empty is detected."),
      button({ type: "button" }, () => dialog.close(), "Cancel"), html("button", { class: "primary" }, "Load")));
  const dialog = html("dialog", { id: "options" }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const options = Object.fromEntries(inputs.filter(({ input }) => input.value).map(({ input }) => [input.name, unquoted(input.value)]));
    const error = await setOptions(source, options).then(() => "", (error: Error) => error.message);
    await changed().catch(() => {}); // The list shows the new error of a file that is still not loaded.
    if (error) showFault(error);
    else dialog.close();
  };
  dialog.onclose = () => dialog.remove();
  dialog.onkeydown = (event) => event.stopPropagation(); // The page's own keys are not for the form.
  showFault(source.error);
  document.body.append(dialog);
  dialog.showModal();
}
