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
  parent.replaceChildren(...children.filter(Boolean));
  if (key) [...parent.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key)?.focus();
}

export const label = (word) => word.name ?? (word.guess ? `${word.guess}? (word ${word.id})` : `word ${word.id}`);
export const quoted = (word) => (word.name ? `“\u2068${word.name}\u2069”` : label(word)); // isolated, for right-to-left names
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?…]$/.test(text) ? "" : ".");

// Cuts long quotations, so that a long name cannot push the rest of a message out of sight.
export const abridged = (text) =>
  text.replace(/"[^"]*"|“[^”]*”/g, ([...letters]) => (letters.length > 44 ? [...letters.slice(0, 40), "…", ...letters.slice(-2)] : letters).join(""));

export const percent = (share) => `${Math.round(100 * share)}%`;
export const sureness = (chance) => percent(Math.min(chance, 0.99)); // rounding must not make it certain
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// For comparing names loosely: "chavena" finds "Chávena".
export const plain = (text) => text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
