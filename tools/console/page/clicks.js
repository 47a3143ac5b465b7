// One gesture is one action. A double click presses a button once, and never reaches what its first click uncovered.

const DOUBLE_MS = 500;
const DOUBLE_PX = 6;

let last = null; // the last press
let double = false;

export const isDouble = () => double;

const controlOf = (event) => event.target.closest?.("button, a, label, input, select, #outlines") ?? event.target;

// Not every source of clicks counts them.
const follows = (event) =>
  last !== null && event.timeStamp - last.timeStamp < DOUBLE_MS && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_PX;

export function start() {
  let first = null;
  let swallowing = false;
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("mousedown", (event) => {
    const control = controlOf(event);
    [double, last] = [event.detail > 1 || follows(event), event];
    if (!double) first = control;
    swallowing = double && control.id !== "stop" && (control !== first || control.matches("button, a"));
    if (swallowing) swallow(event);
  }, true);
  addEventListener("click", (event) => event.detail > 0 && swallowing && swallow(event), true); // a key's click has no count
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), true);
}
