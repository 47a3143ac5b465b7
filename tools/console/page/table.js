// The live table: the picture, the things on it, and which one is chosen.

import { base64, coalesced, get, post } from "./api.js";
import { $, button, h, label, pause, percent, redraw, svg, tell, telling } from "./dom.js";

let scene = { objects: [], size: [640, 480] };
let chosen = null; // a sighting
let found = [];
let drawn = "";

// A thing keeps its id only while its pixels stay the same, so a choice follows its place.
const samePlace = (one, other) => one.box.every((value, index) => Math.abs(value - other.box[index]) < 12);
const current = () => (chosen && scene.objects.find((thing) => samePlace(thing, chosen))) ?? chosen;
const name = (thing) => (thing.answer ? `${label({ ...thing.answer, phonemes: null })} ${percent(thing.confidence)}` : "?");

export const target = () => (chosen ? { object: current().id } : {});

export function choose(sighting) {
  chosen = sighting;
  found = [];
  draw();
}

export function lightUp(matches) {
  chosen = matches[0] ?? null;
  found = matches;
  draw();
}

export const look = coalesced(async () => {
  try {
    scene = await post("look");
    $("blind").hidden = true;
  } catch (error) {
    scene = { ...scene, objects: [] };
    Object.assign($("blind"), { hidden: false, textContent: error.message });
  }
  if (chosen && !chosen.clicked && !scene.objects.includes(current())) chosen = null;
  draw();
});

function draw() {
  const picked = current();
  const things = picked && !scene.objects.includes(picked) ? [...scene.objects, picked] : scene.objects;
  const tone = (thing) => (found.some((match) => samePlace(match, thing)) ? "found" : thing.answer ? "known" : "unknown");
  const classes = (thing) => `${tone(thing)}${thing === picked ? " chosen" : ""}`;
  const state = JSON.stringify(things.map((thing) => [thing.id, name(thing), classes(thing)]));
  if (state === drawn) return;
  drawn = state;

  const [width, height] = scene.size;
  const tag = (thing) => {
    const about = { class: classes(thing), "aria-pressed": String(thing === picked), "data-key": thing.id };
    const element = button(h("bdi", {}, name(thing)), () => choose(thing), about);
    if (!thing.answer) element.ariaLabel = `Unknown thing at ${thing.centre}`;
    element.style.left = `${(100 * (thing.box[0] + thing.box[2] / 2)) / width}%`;
    element.style.top = `max(26px, ${(100 * thing.box[1]) / height}%)`;
    return element;
  };
  const outline = (thing) => svg("polygon", { points: thing.outline.join(" "), class: classes(thing), onclick: () => choose(thing) });
  $("outlines").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("outlines").replaceChildren(...things.map(outline));
  redraw($("tags"), things.map(tag));
  $("chosen").textContent = !picked ? "Click a thing" : picked.answer ? `I think: ${name(picked)}` : "Something I don't know";
}

// A click outside every outline, or a double click on one, asks for just the thing at that point.
const askAt = telling(async (event) => {
  const box = $("frame").getBoundingClientRect();
  const at = [event.clientX - box.left, event.clientY - box.top].map((along) => (along * scene.size[0]) / box.width);
  choose(null);
  const asked = await post("ask", { at });
  choose({ ...asked.sighting, answer: asked.answer, confidence: asked.confidence, clicked: true });
});

export async function showMock() {
  if (!$("mock").hidden) return;
  $("mock").hidden = false;
  $("drawing").append(...(await get("mock")).drawings.map((drawing) => h("option", {}, drawing)));
}

export async function start() {
  const mock = (action, body) => post(`mock/${action}`, body).then(look);
  $("frame").onclick = $("outlines").ondblclick = askAt;
  $("place").onclick = telling(() => mock("place", { thing: $("drawing").value, variant: Math.floor(3 * Math.random()) }));
  $("clear").onclick = telling(() => (choose(null), mock("clear")));
  $("upload").onclick = () => $("picture").click();
  $("picture").onchange = telling(async ({ target: input }) => {
    const image = await base64(input.files[0]);
    input.value = "";
    await mock("place", { image, size: 150 });
  });
  $("say").onclick = telling(async () => {
    await mock("say", { text: $("drawing").value });
    tell(`A mock voice will say “${$("drawing").value}” when the robot's microphone listens.`);
  });
  for (let round = 0; ; round++, await pause(250)) {
    if (document.hidden) continue;
    if (round % 3 === 0) look();
    $("frame").src = `v1/frame?${round}`;
    await $("frame").decode().catch(() => pause(1000));
  }
}
