// One gesture is one action. A double click presses a button once, and never reaches what its first click uncovered.

const controlOf = (event) => event.target.closest?.("button, a, label, input, select, #outlines") ?? event.target;

export function start() {
  let first = null;
  let swallowing = false;
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("mousedown", (event) => {
    const control = controlOf(event);
    if (event.detail <= 1) first = control;
    swallowing = event.detail > 1 && control.id !== "stop" && (control !== first || control.matches("button, a"));
    if (swallowing) swallow(event);
  }, true);
  addEventListener("click", (event) => event.detail > 1 && swallowing && swallow(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), true);
}
