// Zooming a picture within a frame that scrolls.
export const zoomStep = 1.3;
const mostScale = 3;

/** Returns a function that scales the picture about the frame's middle, but not below the size at which all of it shows. */
export function zooming(frame: HTMLElement, picture: SVGSVGElement): (factor: number) => void {
  const { width, height } = picture.viewBox.baseVal;
  const zoom = (factor: number) => {
    const box = picture.getBoundingClientRect(), slack = 16;
    const whole = Math.min((frame.offsetWidth - slack) / width, (frame.offsetHeight - slack) / height, 1.25);
    const scale = Math.max(whole, Math.min(mostScale, Math.min(box.width / width, box.height / height) * factor));
    const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth, y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    Object.assign(picture.style, { minWidth: "0", minHeight: "0", maxHeight: "none", margin: "auto", width: `${width * scale}px`, height: `${height * scale}px` });
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
  };
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? Math.sqrt(zoomStep) : 1 / Math.sqrt(zoomStep));
  }, { passive: false });
  frame.onkeydown = (event) => {
    const factor = { "+": zoomStep, "=": zoomStep, "-": 1 / zoomStep, "0": 0 }[event.key];
    if (factor !== undefined && !event.ctrlKey && !event.metaKey) zoom(factor);
  };
  // A plan that is larger than its frame opens at what a step changed, or else at its root.
  requestAnimationFrame(() => (picture.querySelector(".changed") ?? picture.querySelector(".operator"))?.scrollIntoView({ block: "nearest", inline: "center" }));
  return zoom;
}
