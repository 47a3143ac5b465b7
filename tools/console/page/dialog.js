// One dialog at a time. It is not modal, so that the stop button always works.

import { $, button, h } from "./dom.js";

let opener = null;

// Says whether one was open.
export function close() {
  if (!$("dialog").open) return false;
  $("dialog").close();
  $("dialog").replaceChildren();
  $("main").inert = false;
  opener?.focus();
  return true;
}

// Gives `offer`, which sets the one action that the button and Enter take: {text, job, danger}. With no job it waits.
export function open(title, fields, action = {}) {
  const [problem, submit] = [h("p", { class: "problem", role: "alert" }), h("button")];
  let [offered, busy] = [action, false];
  function offer(next) {
    offered = next;
    Object.assign(submit, { textContent: next.text ?? "Do it", disabled: !next.job, className: next.danger ? "danger" : "primary" });
    problem.textContent = next.problem ?? "";
  }
  async function onsubmit(event) {
    event.preventDefault();
    if (busy || !offered.job) return;
    busy = true;
    try {
      await offered.job();
      if (form.isConnected) close(); // unless another has been opened meanwhile
    } catch (error) {
      problem.textContent = error.message;
    }
    busy = false;
  }
  const form = h("form", { onsubmit }, h("h2", { id: "dialog-title" }, title), fields, problem, h("div", { class: "row" }, submit, button("Cancel", close)));
  close();
  opener = document.activeElement;
  offer(action);
  $("dialog").replaceChildren(form);
  $("dialog").show();
  $("main").inert = true;
  return offer;
}
