// A plan in a frame, where it is fitted, zoomed and clicked.
import type { Operator } from "../api";
import { html, isPhone, reveal } from "../dom";
import { measure, type Wrapping } from "./boxes";
import { asOutline, asTree, type Placed } from "./placement";
import { drawTree, neighbour, type Drawing } from "./tree";

export const zoomStep = 1.3;

/** Below the least scale, text could not be read from the back of a room. A larger plan scrolls, unless the user zooms out. */
const scales = { least: 0.9, fitted: 1.35, most: 3 };

/** The ways to wrap the text of boxes, from the widest to the narrowest. */
const wrappings: Wrapping[] = [
  { lineLength: 44, mostLines: 4 },
  { lineLength: 30, mostLines: 5 },
  { lineLength: 22, mostLines: 6 },
  { lineLength: 15, mostLines: 6 },
];

/** The viewer of each frame. */
const viewers = new WeakMap<Element, Viewer>();

/** The operator whose rows are shown. The page has one, however many plans it shows. */
let picked: Operator | undefined;

export class Viewer {
  readonly frame = html("div", { class: "picture" });
  private drawing?: Drawing;
  private scale = 1;
  /** The size of the frame for which the plan was last fitted. */
  private fittedFor = "";

  constructor(
    private readonly root: Operator,
    private readonly onPick: (operator: Operator) => void,
  ) {
    viewers.set(this.frame, this);
    this.frame.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey) return;
        event.preventDefault();
        this.zoom(Math.sqrt(event.deltaY < 0 ? zoomStep : 1 / zoomStep));
      },
      { passive: false },
    );
    this.frame.onkeydown = (event) => {
      const factor = { "+": zoomStep, "=": zoomStep, "-": 1 / zoomStep, "0": 0 }[event.key];
      if (factor !== undefined && !event.ctrlKey && !event.metaKey) this.zoom(factor);
    };
    const observer = new ResizeObserver(() =>
      this.frame.isConnected ? requestAnimationFrame(() => this.fit()) : observer.disconnect(),
    );
    observer.observe(this.frame, { box: "border-box" });
  }

  /** Draws the plan to suit the frame, which must be in the page, and scrolls to what a step changed, or else to the root. */
  fit() {
    const { width, height } = this.room();
    if (width <= 0 || this.fittedFor === `${width} ${height}`) return;
    this.fittedFor = `${width} ${height}`;
    const hadFocus = this.frame.contains(document.activeElement);
    const placement = this.placeAs(this.form()).placement;
    this.drawing = drawTree(placement);
    for (const [placed, shape] of this.drawing.shapes) this.listen(placement.boxes, placed, shape);
    this.frame.replaceChildren(this.drawing.picture);
    this.setScale(Math.max(this.wholeScale(), isPhone() ? 0 : scales.least));
    const current = this.mark();
    if (hadFocus) current?.focus({ preventScroll: true });
    const changed = [...this.frame.querySelectorAll(".changed")];
    reveal(this.frame, changed.length || !current ? changed : [current]);
  }

  /** Scales the picture about the frame's middle, but not below the size at which all of it shows. */
  zoom(factor: number) {
    const { frame } = this;
    const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    this.setScale(Math.max(this.wholeScale(), Math.min(scales.most, this.scale * factor)));
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
  }

  pick(operator: Operator) {
    document.querySelector(".picked")?.classList.remove("picked");
    picked = operator;
    this.onPick(operator);
    this.mark();
  }

  /** Returns the widest placement of a form that fits the frame. Failing that the plan scrolls, and only down if possible. */
  private placeAs(form: typeof asTree) {
    const { width, height } = this.room();
    const all = wrappings.map((wrapping) => form(measure(this.root, wrapping)));
    const narrow = all.filter((placement) => placement.width * scales.least <= width);
    const whole = narrow.find((placement) => placement.height * scales.least <= height);
    return { placement: whole ?? narrow[0] ?? all.at(-1)!, fitsWidth: narrow.length > 0, fits: whole !== undefined };
  }

  /**
   * Plans that stand side by side have one form, so that they can be compared. They are trees, unless one is too wide and outlines show more.
   * Join orders are read for each operator's cost, so they rather scroll down than sideways.
   */
  private form() {
    const frames = [...(this.frame.closest(".row")?.querySelectorAll(".picture") ?? [this.frame])];
    const all = frames.flatMap((frame) => viewers.get(frame) ?? []);
    if (all.every((viewer) => viewer.placeAs(asTree).fitsWidth)) return asTree;
    const outlines = all.map((viewer) => viewer.placeAs(asOutline));
    return isPhone() || outlines.every(({ fits, fitsWidth }) => (this.root.cost ? fitsWidth : fits)) ? asOutline : asTree;
  }

  /** On a phone the frame is as tall as its picture. */
  private room() {
    const slack = 18;
    return { width: this.frame.offsetWidth - slack, height: isPhone() ? Infinity : this.frame.offsetHeight - slack / 2 };
  }

  private wholeScale() {
    const room = this.room();
    const { width, height } = this.drawing!.picture.viewBox.baseVal;
    return Math.min(room.width / width, room.height / height, isPhone() ? 1 : scales.fitted);
  }

  private setScale(scale: number) {
    const { picture } = this.drawing!;
    const { width, height } = picture.viewBox.baseVal;
    this.scale = scale;
    Object.assign(picture.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }

  /** Outlines the picked operator. It returns that, or else the root, as the one stop for Tab. */
  private mark(): SVGGElement | undefined {
    const shapes = [...(this.drawing?.shapes ?? [])];
    const own = shapes.find(([{ box }]) => box.operator === picked)?.[1];
    const stop = own ?? shapes[0]?.[1];
    own?.classList.add("picked");
    for (const [, shape] of shapes) shape.tabIndex = shape === stop ? 0 : -1;
    return stop;
  }

  private listen(boxes: Placed[], placed: Placed, shape: SVGGElement) {
    shape.onclick = () => this.pick(placed.box.operator);
    shape.onkeydown = (event) => {
      const target = neighbour(boxes, placed, event.key);
      if (!target || event.altKey) return;
      event.preventDefault();
      this.drawing!.shapes.get(target)!.focus();
      this.pick(target.box.operator);
    };
  }
}
