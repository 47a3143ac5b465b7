// Making elements. Text always goes in as text, so no name can become markup.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, more = {}) => h("button", { type: "button", onclick, ...more }, text);

// Replaces the children, and leaves the keyboard on the element with the same data-key.
export function redraw(parent, children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children);
  if (key) [...parent.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key)?.focus();
}

export const label = (word) => word.name ?? `word ${word.id}${word.phonemes ? ` /${word.phonemes}/` : ""}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function tell(text, bad = false) {
  $("message").textContent = text.charAt(0).toUpperCase() + text.slice(1);
  $("message").classList.toggle("bad", bad);
}

// Wraps a handler, so that whatever goes wrong is told to the person.
export const telling = (job) => async (event) => {
  event?.preventDefault();
  try {
    await job(event);
  } catch (error) {
    tell(error.message, true);
    $("message").scrollIntoView({ block: "nearest" });
  }
};
