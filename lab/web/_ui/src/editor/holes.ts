// The places to fill that the palette leaves. They are plain text, so they last through a reload.
import { EditorView } from "@codemirror/view";
import { holesIn, type Token } from "./tokens";

function select(view: EditorView, hole: Token | undefined): boolean {
  if (hole) view.dispatch({ selection: { anchor: hole.from, head: hole.to }, scrollIntoView: true });
  return hole !== undefined;
}

/** Selects the next place to fill, so that typing replaces it. It reports whether there is one, other than the one selected. */
export function selectNextHole(view: EditorView): boolean {
  const { from, to } = view.state.selection.main;
  const holes = holesIn(view.state.doc.toString()).filter((hole) => hole.from !== from || hole.to !== to);
  return select(view, holes.find((hole) => hole.from >= to) ?? holes[0]);
}

/** A click on a place selects all of it. */
export const selectHoleOnClick = EditorView.domEventHandlers({
  click(event, view) {
    const element = (event.target as Element).closest(".hole");
    if (!element) return false;
    const at = view.posAtDOM(element);
    return select(
      view,
      holesIn(view.state.doc.toString()).find((hole) => hole.from <= at && at < hole.to),
    );
  },
});
