// The robot's state, and the events that keep the page in step with it.

import { coalesced, follow, get, post } from "./api.js";
import { $, h, label, tell, telling } from "./dom.js";
import { showLevel } from "./microphone.js";
import * as table from "./table.js";
import * as teaching from "./teaching.js";
import * as vocabulary from "./vocabulary.js";

const refreshStatus = coalesced(async () => {
  const status = await get("status").catch((error) => ({ ...error.reply, error }));
  const devices = Object.entries(status.devices ?? {});
  const hasArm = status.devices?.arm.state === "ready";
  const mockArm = status.devices?.arm.driver === "mock";
  const troubles = [
    status.error?.message,
    ...devices.map(([kind, device]) => device.state === "missing" && `The ${kind} is missing: ${device.cause}; ${device.cure}.`),
    hasArm && status.arm.halted && `The arm is halted: ${status.arm.why}.`,
    hasArm && !mockArm && !status.arm.calibrated && "The arm will not move until you run `showtell calibrate`.",
    ...(status.notices ?? []),
  ];
  $("state").textContent = status.error ? "Not ready" : status.mock ? "Mock robot" : "Ready";
  $("troubles").replaceChildren(...troubles.filter(Boolean).map((text) => h("p", {}, text)));
  $("devices").replaceChildren(...devices.map(([kind, { state, cure }]) => h("li", { class: state, title: cure }, state === "ready" ? kind : `${kind} ${state}`)));
  $("hands-free").checked = status.hands_free;
  $("arm").hidden = !hasArm;
  $("resume").hidden = !status.arm?.halted;
  $("calibrate").hidden = !mockArm || status.arm.calibrated;
  $("point").disabled = $("pick").disabled = !status.arm?.calibrated || status.arm.halted;
  if (status.mock) table.showMock();
});

function heed(event) {
  const kind = event.event;
  if (kind === "level") return showLevel(event.db);
  if (kind === "listening") return showLevel(event.on ? -70 : null);
  if (["connected", "changed", "state"].includes(kind)) {
    vocabulary.refresh();
    table.look();
  }
  if (["connected", "lost", "state", "device", "arm", "hands_free", "changed"].includes(kind)) refreshStatus();
  if (!$("hands-free").checked) return;
  if (kind === "found") table.lightUp(event.matches);
  if (kind === "asked") tell(event.answer ? `That is ${label(event.answer)}.` : "I don't know that. Say its name twice.");
  if (kind === "taught" || kind === "corrected") tell(`Learned ${label(event.word)}.`);
}

$("stop").onclick = telling(() => post("stop").then(() => tell("The arm is halted.")));
$("resume").onclick = telling(() => post("arm/resume").then(() => tell("The arm may move again.")));
$("calibrate").onclick = telling(async () => {
  tell("Calibrating the mock arm.");
  tell(`Calibrated to within ${(await post("calibrate")).error_mm} mm.`);
});
$("hands-free").onchange = telling(() => post("hands-free", { on: $("hands-free").checked }).finally(refreshStatus));
document.onkeydown = (event) => {
  if (event.key === "Escape") $("dialog").open ? $("dialog").close() : $("arm").hidden || $("stop").click();
};

teaching.start();
vocabulary.start();
table.start();
follow(heed);
