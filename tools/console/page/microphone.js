// One word or sentence from the browser's microphone, as a WAV file.

import { pause } from "./dom.js";
import { update } from "./state.js";

const RATE = 16000;
const PATIENCE_MS = 6000; // for speech to begin
const LONGEST_MS = 12000;
const QUIET_MS = 700;
const SPEECH_DB = 15; // above the quietest moment so far

export async function record(signal) {
  const wanted = { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } };
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch((error) => {
    throw new Error(`the browser gave no microphone (${error.message}); allow it for this page, or type the name`);
  });
  const context = new AudioContext();
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise((resolve) => (recorder.ondataavailable = (event) => resolve(event.data)));
  try {
    recorder.start();
    update({ recording: true });
    await untilWordEnds(context, stream, signal);
    recorder.stop();
    return wav(await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await (await recorded).arrayBuffer()));
  } finally {
    update({ recording: false });
    stream.getTracks().forEach((track) => track.stop());
    context.close();
  }
}

async function untilWordEnds(context, stream, signal) {
  const analyser = context.createMediaStreamSource(stream).connect(context.createAnalyser());
  const samples = new Float32Array(analyser.fftSize);
  let [room, loudAt, end] = [0, Infinity, performance.now() + PATIENCE_MS];
  while (performance.now() < Math.min(end, loudAt + QUIET_MS)) {
    await pause(40);
    signal.throwIfAborted();
    analyser.getFloatTimeDomainData(samples);
    const level = 10 * Math.log10(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length + 1e-10);
    if (level > -99) room = Math.min(room, level); // a microphone may start with zeros
    if (level > Math.max(room + SPEECH_DB, -55)) {
      if (loudAt === Infinity) end = performance.now() + LONGEST_MS;
      loudAt = performance.now();
    }
    update({ level });
  }
}

function wav(buffer) {
  const samples = buffer.getChannelData(0);
  const numbers = (...values) => Uint32Array.from(values);
  const [floatMono, fourBytes] = [3 + (1 << 16), 4 + (32 << 16)];
  const format = numbers(16, floatMono, RATE, 4 * RATE, fourBytes);
  return new Blob(["RIFF", numbers(36 + samples.byteLength), "WAVEfmt ", format, "data", numbers(samples.byteLength), samples]);
}
