// The picture itself: the robot's frames, the browser's own video, or a still of either.

import { base64, getFile, post } from "./api.js";
import { $, h } from "./dom.js";
import * as webcam from "./webcam.js";

const CELLS = 24; // each way, in a patch
const CHANGED = 28; // of 255, in one cell
const CHANGED_SHARE = 0.06; // of the cells
const MOST_GAIN = 1.15; // that a hunting exposure explains

let still = null; // a promise of its JPEG in base64

const encoded = (canvas) => new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92)).then(base64);
export const isPaused = () => still !== null;
export const stillImage = () => still ?? undefined;

const shown = () => (webcam.isOn() && !isPaused() ? $("video") : $("frame"));

export function size() {
  const source = shown();
  return [source.videoWidth ?? source.width, source.videoHeight ?? source.height];
}

export function draw() {
  $("video").hidden = !webcam.isOn();
  $("frame").hidden = shown() !== $("frame");
  $("paused").hidden = !isPaused();
  $("pause").textContent = isPaused() ? "Back to live" : "Pause";
}

function paint(source, width, height) {
  Object.assign($("frame"), { width, height }).getContext("2d").drawImage(source, 0, 0);
}

export async function next() {
  if (shown() !== $("frame") || isPaused()) return;
  const frame = await createImageBitmap(await getFile("frame"));
  if (!isPaused()) paint(frame, frame.width, frame.height);
  frame.close();
}

export function pause() {
  if (isPaused() || !size()[0]) return;
  if (webcam.isOn()) paint($("video"), ...size());
  still = encoded($("frame"));
  draw();
}

export function resume() {
  still = null;
  draw();
}

export function crop([x, y, across, down], width, height = width, source = shown()) {
  const canvas = h("canvas", { width, height });
  const pen = Object.assign(canvas.getContext("2d", { willReadFrequently: true }), { imageSmoothingQuality: "high" });
  pen.drawImage(source, x, y, across, down, 0, 0, width, height);
  return canvas;
}

export const snapshot = () => crop([0, 0, ...size()], ...size().map((side) => side || 1));

// A call about the camera's next frame. On a busy computer the browser's feed has gaps, and then the call brings its own.
export const postLive = (path, body = {}, signal = undefined) =>
  post(path, body, signal).catch(async (error) => {
    if (error.code !== "device" || !webcam.isOn()) throw error;
    return post(path, { ...body, image: await encoded(snapshot()) }, signal);
  });

// Gives a test of whether the picture still shows in this box what it shows now, or what a snapshot shows.
export function remember(box, earlier) {
  const patch = (source) => crop(box, CELLS, CELLS, source).getContext("2d").getImageData(0, 0, CELLS, CELLS).data.filter((_, index) => index % 4 < 3);
  const sum = (values) => values.reduce((total, value) => total + value, 1);
  const before = patch(earlier);
  return () => {
    const now = patch();
    const gain = Math.min(MOST_GAIN, Math.max(1 / MOST_GAIN, sum(before) / sum(now)));
    const changed = new Set();
    now.forEach((value, index) => Math.abs(gain * value - before[index]) > CHANGED && changed.add(Math.floor(index / 3)));
    return changed.size < CHANGED_SHARE * CELLS ** 2;
  };
}
