// Outlines and labels over the picture, and what a click or a drag on it means.

import { telling } from "./bar.js";
import { isDouble } from "./clicks.js";
import { $, button, h, label, redraw, sureness, svg } from "./dom.js";
import * as picture from "./picture.js";
import { choose, chosen, inView, outline, prompt, samePlace, scene } from "./scene.js";
import { device, state } from "./state.js";
import * as webcam from "./webcam.js";

const DRAG_PX = 8; // on the screen; less is a click
const NEAR = 0.35; // of the chosen thing's size: a click within this of its box adds a part to it

let drawn = "";
let drag = null; // {from, box}
let [onPoint, wantsPoint] = [null, () => false];

const brief = (word) => (word.guess ? `${word.guess}?` : label(word)); // or it would cover its neighbours
const caption = ({ answer, confidence }) => (answer ? [brief(answer), ` ${sureness(confidence)}`] : ["?"]);

// While `isWanted` says so, a click is a place and not a thing.
export function askForPoint(handler, isWanted) {
  [onPoint, wantsPoint] = [handler, isWanted];
}

// The browser's picture is ahead of the robot's labels, so a choice there is outlined afresh.
function pick(thing, event) {
  if (event.pointerType === "mouse") awaitName();
  if (thing !== chosen()) return webcam.isOn() ? outline({ box: thing.box }) : choose(thing);
}

function things() {
  const picked = chosen();
  if (picture.isPaused()) return picked ? [picked] : [];
  const others = inView().filter((thing) => thing === picked || !picked || !samePlace(thing, picked));
  return picked && !others.includes(picked) ? [...others, picked] : others;
}

function hint(picked) {
  if (scene.outlining) return "Outlining…";
  if (picked) return "Wrong outline? Click a missing part to add it, or a wrong part to cut it. Double-click to start again.";
  if (scene.blind?.code === "too_many_objects") return "There are too many things to label. Come closer, or click one.";
  const isToldElsewhere = state.status?.error || scene.blind?.code === "device";
  return scene.blind && !isToldElsewhere ? scene.blind.message : "Click a thing, or drag a box round it.";
}

export function draw() {
  const [picked, shown, [width, height]] = [chosen(), things(), picture.size()];
  const { include = [], exclude = [] } = (picked && prompt()) ?? {};
  const tone = (thing) => (!thing.answer ? "unknown" : thing.answer.id === scene.found[0]?.answer.id ? "found" : "known");
  const classes = (thing) => `${tone(thing)}${thing === picked ? " chosen" : ""}`;
  const waiting = device("camera").driver === "feed" ? "Waiting for a camera. If the browser asks, allow it." : scene.blind?.message;
  const blind = !webcam.isOn() && !picture.isPaused() && scene.blind?.code === "device";
  Object.assign($("blind"), { hidden: !blind, textContent: blind ? waiting : "" });
  $("hint").textContent = hint(picked);

  const key = JSON.stringify([width, height, drag, shown.map((thing) => [thing.id, caption(thing), classes(thing)])]);
  if (key === drawn) return;
  drawn = key;

  const placed = (element, x, top) => (Object.assign(element.style, { left: `${(100 * x) / width}%`, top }), element);
  const tag = (thing) => {
    const about = { class: classes(thing), "aria-pressed": String(thing === picked), "data-key": thing.id };
    const [name, sure] = caption(thing);
    const element = button([h("bdi", {}, name), h("span", {}, sure)], telling((event) => pick(thing, event)), about);
    if (!thing.answer) element.ariaLabel = `Unknown thing at ${thing.centre}`;
    return placed(element, thing.box[0] + thing.box[2] / 2, `max(26px, ${(100 * thing.box[1]) / height}%)`);
  };
  const mark = (text, kind) => (point) => {
    const takeBack = telling(() => outline({ ...prompt(), [kind]: prompt()[kind].filter((other) => other !== point) }, true));
    return placed(button(text, takeBack, { class: "mark", title: "Take this click back" }), point[0], `${(100 * point[1]) / height}%`);
  };
  const polygon = (thing, kind) => svg("polygon", { points: thing.outline.join(" "), class: kind });
  const [x, y, across, down] = drag?.box ?? [];
  if (height) $("view").style.setProperty("--aspect", width / height);
  $("outlines").setAttribute("viewBox", `0 0 ${width} ${height}`);
  redraw($("outlines"), [
    ...shown.filter((thing) => thing.answer || thing === picked).map((thing) => polygon(thing, "casing")),
    ...shown.map((thing) => polygon(thing, classes(thing))),
    drag?.box && svg("rect", { x, y, width: across, height: down }),
  ]);
  redraw($("tags"), shown.map(tag));
  redraw($("marks"), [...include.map(mark("+", "include")), ...exclude.map(mark("−", "exclude"))]);
}

function pointOf(event) {
  const [area, size] = [$("view").getBoundingClientRect(), picture.size()];
  const shares = [(event.clientX - area.left) / area.width, (event.clientY - area.top) / area.height];
  return shares.map((share, axis) => Math.min(size[axis] - 1, Math.max(0, Math.round(share * size[axis]))));
}

function holds(thing, [x, y]) {
  return new OffscreenCanvas(1, 1).getContext("2d").isPointInPath(new Path2D(`M${thing.outline.join(" ")}Z`), x, y);
}

function isNear({ box: [left, top, across, down] }, [x, y]) {
  const margin = NEAR * Math.max(across, down);
  return x > left - margin && x < left + across + margin && y > top - margin && y < top + down + margin;
}

function click(point, event) {
  const [picked, under] = [chosen(), things().find((thing) => holds(thing, point))];
  if (isDouble()) return outline({ at: point }); // just the thing at that point, though it touches others
  if (picked && (event.shiftKey || holds(picked, point) || (!under && isNear(picked, point)))) {
    const [before, kind] = [prompt() ?? { box: picked.box }, holds(picked, point) ? "exclude" : "include"];
    return outline({ ...before, [kind]: [...(before[kind] ?? []), point] }, true);
  }
  return under && !webcam.isOn() ? choose(under) : outline({ at: point });
}

// What is typed next replaces what was left there.
function awaitName() {
  $("name").focus({ preventScroll: true });
  $("name").select();
}

export function start() {
  const area = $("outlines");
  area.onpointerdown = (event) => {
    drag = event.button === 0 ? { from: pointOf(event), x: event.clientX, y: event.clientY } : null;
    area.setPointerCapture(event.pointerId);
  };
  area.onpointermove = (event) => {
    if (!drag || wantsPoint() || !(drag.box || Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG_PX)) return;
    if (webcam.isOn()) picture.pause();
    const [[x0, y0], [x1, y1]] = [drag.from, pointOf(event)];
    drag.box = [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
    draw();
  };
  area.onpointercancel = () => ((drag = null), draw());
  area.onpointerup = (event) => {
    const box = drag?.box;
    drag = null;
    area.onclick = box ? null : clicked;
    if (event.pointerType === "mouse" && !wantsPoint()) awaitName(); // a phone's keyboard would hide the outline
    if (box) telling(() => outline({ box }))(event);
  };
  const clicked = telling((event) => (wantsPoint() ? onPoint(pointOf(event)) : click(pointOf(event), event)));
}
