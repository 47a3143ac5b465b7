// The browser's own camera, as the robot's. It is shown directly, so nothing that the robot does can make it stutter.

import { post } from "./api.js";
import { tell } from "./bar.js";
import { $, h, pause } from "./dom.js";
import { update } from "./state.js";

const FRAME_MS = 120;
const WANTED = { width: { ideal: 1280 }, height: { ideal: 720 } };
const REFUSALS = {
  NotAllowedError: "the browser may not use the camera; allow it for this page, beside the address bar",
  NotFoundError: "the browser finds no camera; plug one in",
  NotReadableError: "the camera is in use by another program; close that",
};

let stream = null;
let starts = 0;

export const isOn = () => stream !== null;

export async function start(deviceId) {
  stop();
  const attempt = starts;
  const video = { ...WANTED, deviceId: deviceId && { exact: deviceId } };
  const granted = await navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
    throw new Error(REFUSALS[error.name] ?? `the browser gave no camera (${error.message})`);
  });
  const [track] = granted.getVideoTracks();
  if (attempt !== starts) return track.stop();
  track.onended = () => (stop(), tell("The camera has gone.", true));
  $("video").srcObject = stream = granted;
  update({});
  // One tab feeds at a time, and the newest takes over.
  navigator.locks.request("camera", { steal: true }, () => feed(granted)).catch(() => stream === granted && stop());
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  $("cameras").replaceChildren(...cameras.map((camera) => h("option", { value: camera.deviceId }, camera.label)));
  Object.assign($("cameras"), { hidden: cameras.length < 2, value: track.getSettings().deviceId });
}

export function stop() {
  starts++;
  stream?.getTracks().forEach((track) => track.stop());
  $("video").srcObject = stream = null;
  $("cameras").hidden = true;
  update({});
}

async function feed(own) {
  const source = `browser-${(localStorage.camera ??= crypto.randomUUID().slice(0, 8))}`;
  const [video, canvas] = [$("video"), new OffscreenCanvas(1, 1)];
  let told = false;
  while (stream === own) {
    const [began, next] = [performance.now(), pause(FRAME_MS)];
    if (video.readyState >= video.HAVE_CURRENT_DATA) {
      Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight }).getContext("2d").drawImage(video, 0, 0);
      const file = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
      await post(`frame?source=${source}&age=${(performance.now() - began) / 1000}`, file).catch((error) => {
        if (error.code === "feed_taken" && !told) tell(error.message, (told = true)); // the status shows other troubles
      });
    }
    await next;
  }
}
