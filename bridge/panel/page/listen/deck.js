// Plays audio in the page. All sounds of a programme start on the same sample and
// run together; choosing one only moves gains, so a switch has no gap and no click.

import { bearer } from "../daemon/token.js";
import { redraw } from "../ui/dom.js";
import { complain } from "../ui/notice.js";

/** @typedef {{audioId: string, gainDb: number}} Sound */
/** @typedef {{sounds: Sound[], loop: boolean}} Programme */
/** @typedef {{source: AudioBufferSourceNode, fader: GainNode}} Voice */

/** The time constant of a ramp. A switch is within 1% of its end after five of them. */
const rampSeconds = 0.004;
/** Long enough ahead that every voice is scheduled before the first must sound. */
const leadSeconds = 0.03;
const frameMs = 50;

/** @type {AudioContext | undefined} */
let context;
/** One programme is kept decoded. @type {{key: string, buffers: Promise<AudioBuffer[]>} | null} */
let loaded = null;
/** The latest request, while its audio loads. @type {{key: string, index: number} | null} */
let wanted = null;
/** @type {{key: string, index: number, voices: Voice[], zero: number, seconds: number, frames: number} | null} */
let playing = null;
/** Where playback was paused, from 0 to 1. @type {{key: string, at: number} | null} */
let paused = null;

/** @param {Programme} programme */
const keyOf = (programme) => JSON.stringify(programme);

/** The index of the sound being heard. @param {Programme} programme */
export const heard = (programme) => (playing?.key === keyOf(programme) ? playing.index : null);

/** The index of the sound that will be heard once it has loaded. @param {Programme} programme */
export const loading = (programme) => (wanted?.key === keyOf(programme) ? wanted.index : null);

/** How far playback has come, from 0 to 1. @param {Programme} programme */
export function position(programme) {
  if (!context || playing?.key !== keyOf(programme)) return paused?.key === keyOf(programme) ? paused.at : null;
  return (Math.max(0, context.currentTime - playing.zero) / playing.seconds) % 1;
}

/** The token travels in a header, so audio is fetched and never linked to. @param {string} audioId */
export async function fetchAudio(audioId) {
  const reply = await fetch(`/v1/audio/${encodeURIComponent(audioId)}`, { headers: bearer() }).catch(() => null);
  if (!reply) throw new Error("Reprise is not answering, so the audio could not be fetched");
  if (!reply.ok) throw new Error((await reply.json()).error.message);
  return reply.blob();
}

/** @param {AudioContext} audio @param {Programme} programme */
async function decode(audio, { sounds, loop }) {
  const buffers = await Promise.all(
    sounds.map(async ({ audioId }) => audio.decodeAudioData(await (await fetchAudio(audioId)).arrayBuffer())),
  );
  const frames = Math.min(...buffers.map(({ length }) => length));
  if (loop) for (const buffer of buffers) softenSeam(buffer, frames);
  return buffers;
}

/** A take is cut mid-note, which would click each time around. @param {AudioBuffer} buffer @param {number} frames */
function softenSeam(buffer, frames) {
  const fade = Math.min(Math.round(buffer.sampleRate * 0.002), frames >> 1);
  for (let channel = 0; channel < buffer.numberOfChannels; channel++) {
    const samples = buffer.getChannelData(channel);
    for (let i = 0; i < fade; i++) {
      for (const at of [i, frames - 1 - i]) samples[at] = ((samples[at] ?? 0) * i) / fade;
    }
  }
}

/**
 * Makes one sound of a programme heard. Resolves to whether it is.
 * @param {Programme} programme @param {number} index
 * @param {number} [from] Where to start, from 0 to 1. By default a programme that is playing or paused carries on.
 */
export async function play(programme, index, from) {
  const key = keyOf(programme);
  context ??= new AudioContext();
  context.resume(); // browsers allow this only during the click
  if (playing?.key !== key || from !== undefined) {
    const at = from ?? position(programme) ?? 0;
    silence();
    const request = { key, index };
    wanted = request;
    if (loaded?.key !== key) loaded = { key, buffers: decode(context, programme) };
    const buffers = await loaded.buffers.catch((error) => {
      if (loaded?.key === key) loaded = null;
      if (wanted === request) complain(error);
    });
    if (wanted !== request) return false;
    wanted = null;
    redraw();
    if (!buffers) return false;
    playing = { key, index, ...start(context, buffers, programme.loop, at) };
  }
  playing.index = index;
  const at = context.currentTime;
  const gain = 10 ** ((programme.sounds[index]?.gainDb ?? 0) / 20);
  for (const [each, { fader }] of playing.voices.entries())
    fader.gain.setTargetAtTime(each === index ? gain : 0, at, rampSeconds);
  redraw();
  return true;
}

/** @param {AudioContext} audio @param {AudioBuffer[]} buffers @param {boolean} loop @param {number} from */
function start(audio, buffers, loop, from) {
  const seconds = Math.min(...buffers.map(({ duration }) => duration));
  const at = audio.currentTime + leadSeconds;
  const voices = buffers.map((buffer) => {
    const source = new AudioBufferSourceNode(audio, { buffer, loop, loopEnd: seconds });
    const fader = new GainNode(audio, { gain: 0 });
    source.connect(fader).connect(audio.destination);
    source.onended = () => {
      fader.disconnect();
      if (playing?.voices === voices) silence();
    };
    source.start(at, from * seconds);
    return { source, fader };
  });
  return { voices, seconds, zero: at - from * seconds, frames: setInterval(redraw, frameMs) };
}

/** Keeps the place, for the next play. @param {Programme} programme */
export function pause(programme) {
  const at = position(programme);
  silence();
  paused = at === null ? null : { key: keyOf(programme), at };
}

export function silence() {
  wanted = paused = null;
  if (playing && context) {
    clearInterval(playing.frames);
    for (const { source, fader } of playing.voices) {
      fader.gain.setTargetAtTime(0, context.currentTime, rampSeconds);
      source.stop(context.currentTime + 10 * rampSeconds);
    }
  }
  playing = null;
  redraw();
}

/** Silences whatever is not one of these, since it has no controls on the page. @param {Programme[]} programmes */
export function playOnly(programmes) {
  const current = (playing ?? wanted)?.key;
  if (current && !programmes.some((programme) => keyOf(programme) === current)) silence();
}
