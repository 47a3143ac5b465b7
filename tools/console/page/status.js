// What the page says of the robot, and which controls it offers. All of it is derived from the state.

import { coalesced, get } from "./api.js";
import { $, h, sentence } from "./dom.js";
import { device, state, update, watch } from "./state.js";
import * as webcam from "./webcam.js";

let news = {}; // from events, which outrank a status that was asked for before them

export const refresh = coalesced(async () => {
  news = {};
  // With no daemon nothing is known, except which devices it did without.
  const off = Object.entries(state.status?.devices ?? {}).filter(([, { state }]) => state === "off");
  const status = await get("status").catch((error) => ({ devices: Object.fromEntries(off), ...error.reply, error }));
  update({ status: { ...status, ...news } });
});

export function note(changes) {
  Object.assign(news, changes);
  if (state.status) update({ status: { ...state.status, ...changes } });
}

function troubles({ error, devices = {}, arm, notices = [] }) {
  const missing = Object.entries(devices).filter(([, { state, driver }]) => state === "missing" && driver !== "feed");
  const uncalibrated = device("arm").state === "ready" && device("arm").driver !== "mock" && !arm.calibrated;
  return [
    error?.message,
    ...missing.map(([kind, { cause, cure }]) => `The ${kind} is missing: ${cause}; ${cure}`),
    uncalibrated && "The arm will not move until you run `showtell calibrate`",
    ...notices,
  ].filter(Boolean);
}

const awaitsWord = ({ status, doing, recording }) => recording || (doing?.listens && status.listening && !status.arm?.moving);

function activity({ status, doing, importing, handsFreeWish }) {
  if (awaitsWord(state)) return "Listening. Say the word.";
  if (status.arm?.moving) return "The arm is moving.";
  if (importing) return importing.total ? `Importing lesson ${importing.done} of ${importing.total}.` : "Sending the file.";
  if (status.listening) return "Listening.";
  if (handsFreeWish) return "Getting ready to listen.";
  return doing ? "Working…" : "";
}

function recovery(arm) {
  if (!arm.located) return "This arm cannot tell where it is. Put it in its park pose first.";
  if (arm.halted) return `The arm is halted: ${arm.why}. Resuming moves nothing.`;
  return arm.carrying && !arm.moving ? "The gripper may hold something. Take hold of it, and open the gripper." : "";
}

// Leaves an unchanged element alone, or a screen reader would read it again.
function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function list(id, items, make) {
  const key = JSON.stringify(items);
  if ($(id).dataset.items !== key) $(id).replaceChildren(...items.map(make));
  $(id).dataset.items = key;
}

function draw() {
  const { status, doing, recording, importing } = state;
  if (!status) return;
  const [arm, hasArm] = [status.arm ?? {}, device("arm").state === "ready"];
  const [hasMicrophone, listening] = [device("microphone").state !== "off", recording || status.listening];
  const lagging = webcam.isOn() && device("camera").state === "missing" && { camera: { state: "lagging" } };
  const devices = Object.entries({ ...status.devices, ...lagging }).filter(([, { state }]) => state !== "off");

  say("state", status.error ? "Not ready" : status.mock ? "Mock robot" : "Ready");
  list("troubles", troubles(status), (text) => h("p", {}, sentence(text)));
  list("devices", devices, ([kind, { state, cure }]) => h("li", { class: state, title: cure }, state === "ready" ? kind : `${kind} ${state}`));
  $("teaching").ariaBusy = String(Boolean(doing));

  say("doing", activity(state));
  $("activity").hidden = !activity(state);
  Object.assign($("level"), { hidden: !listening, value: state.level });
  $("cancel").hidden = !awaitsWord(state);
  $("imported").hidden = !importing;
  if (importing?.total) $("imported").value = importing.done / importing.total;
  else $("imported").removeAttribute("value");

  $("hands-free").checked = state.handsFreeWish ?? status.hands_free;
  $("hands-free").parentElement.hidden = $("robot-way").hidden = !hasMicrophone;
  say("browser-way", hasMicrophone ? "Browser's mic" : "Saying it");
  $("mock").hidden = !status.mock;
  $("own-camera").hidden = !webcam.isOn() && !(device("camera").driver === "feed" && device("camera").state === "missing");
  say("own-camera", webcam.isOn() ? "Camera off" : "Use this computer's camera");

  $("stop").hidden = device("arm").state === "off";
  $("arm").hidden = !hasArm;
  $("calibrate").hidden = device("arm").driver !== "mock" || arm.calibrated;
  for (const id of ["point", "pick", "pick-to", "park"]) $(id).disabled = !arm.calibrated || arm.halted;
  say("halt", hasArm ? recovery(arm) : "");
  $("recovery").hidden = !$("halt").textContent;
  say("resume", arm.located ? "Resume" : "It is parked");
  $("resume").hidden = !arm.halted && arm.located;
  Object.assign($("open"), { hidden: !arm.carrying, disabled: arm.halted });
}

watch(draw);
