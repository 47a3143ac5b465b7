// Results and questions, in the bar that is always on screen.

import { $, abridged, button, h, sentence } from "./dom.js";
import { state, update } from "./state.js";

// The daemon's own cures are for the command line.
const CURES = {
  halted: "That was not finished, as the arm was halted.",
  carrying: "That was not done, as the gripper still held something.",
  which_object: "Click the thing first, or drag a box round it.",
  expired: "That was too long ago. Click the thing again.",
};

export function tell(text, bad = false) {
  $("message").textContent = text && sentence(abridged(text));
  $("message").classList.toggle("bad", bad);
}

// Wraps a handler, so that whatever goes wrong is told to the person.
export const telling = (job) => async (event) => {
  event?.preventDefault();
  try {
    await job(event);
  } catch (error) {
    if (error.name === "AbortError") tell("Stopped.");
    else tell(CURES[error.code] ?? error.message, true);
  }
};

// The same, for one request at a time. The job is given a signal that Cancel aborts.
export const alone = (kind, job) =>
  telling(async () => {
    if (state.doing) return;
    const cancelling = new AbortController();
    dismiss();
    tell("");
    update({ doing: { kind, cancel: () => cancelling.abort() } });
    try {
      await job(cancelling.signal);
    } finally {
      update({ doing: null });
    }
  });

// `answers` maps a button's text to its handler. `shown` is what the question is about.
export function question(text, answers, shown = null) {
  const buttons = Object.entries(answers).map(([answer, job], index) => button(answer, job, { class: index ? null : "primary" }));
  $("question").replaceChildren(...[shown, h("p", {}, abridged(text)), ...buttons].filter(Boolean));
  return buttons;
}

// Says whether there was a question.
export function dismiss() {
  const asked = $("question").hasChildNodes();
  $("question").replaceChildren();
  return asked;
}
