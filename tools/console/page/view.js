// Keeping the picture and its labels live, and the controls beneath it.

import { base64, get, post } from "./api.js";
import { tell, telling } from "./bar.js";
import { $, h, pause } from "./dom.js";
import * as overlay from "./overlay.js";
import * as picture from "./picture.js";
import { check, choose, look, release } from "./scene.js";
import { device, state, watch } from "./state.js";
import * as webcam from "./webcam.js";

const FRAME_MS = 200;
const LOOK_MS = 500; // between looks, so that a click finds the robot free

async function keep(job, restMs) {
  for (; ; await pause(restMs)) if (!document.hidden) await job().catch(() => pause(1000));
}

function startMock() {
  const mock = (action, body) => post(`mock/${action}`, body).then(look);
  get("mock").then(({ drawings }) => $("drawing").append(...drawings.map((drawing) => h("option", {}, drawing))));
  $("place").onclick = telling(() => mock("place", { thing: $("drawing").value, variant: Math.floor(3 * Math.random()) }));
  $("clear").onclick = telling(() => (release(), mock("clear")));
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
}

export function start() {
  let known = false;
  watch(() => {
    picture.draw();
    if (known || !device("camera").driver) return;
    known = true;
    if (state.status.mock) startMock();
    if (device("camera").driver === "feed" && new URLSearchParams(location.search).get("camera") === "browser") telling(webcam.start)();
  });
  $("pause").onclick = () => (picture.isPaused() ? release() : (picture.pause(), choose(null)));
  $("own-camera").onclick = telling(() => (release(), webcam.isOn() ? webcam.stop() : webcam.start()));
  $("cameras").onchange = telling(() => (release(), webcam.start($("cameras").value)));
  overlay.start();
  keep(() => picture.next().then(check).finally(overlay.draw), FRAME_MS);
  keep(look, LOOK_MS);
}
