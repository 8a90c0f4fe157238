// Web Audio. A browser keeps it silent until the visitor has pressed something.

/** @type {AudioContext | undefined} */
let context;
/** @type {AudioBuffer[]} */
const sounds = [];

for (const gesture of ["keydown", "pointerup"]) {
  addEventListener(gesture, () => void (context ??= new AudioContext()).resume(), { capture: true });
}

/**
 * @param {Float32Array<ArrayBuffer>} samples
 * @param {number} sampleRate
 */
export function loadSound(samples, sampleRate) {
  const sound = new AudioBuffer({ length: Math.max(samples.length, 1), sampleRate });
  sound.copyToChannel(samples, 0);
  return sounds.push(sound) - 1;
}

/**
 * @param {number} sound
 * @param {number} gain
 * @param {number} pan
 * @param {number} playbackRate
 */
export function playSound(sound, gain, pan, playbackRate) {
  // A gamepad's button counts as a gesture, but sends no event.
  if (!context && navigator.userActivation?.hasBeenActive) context = new AudioContext();
  // A context that is suspended would play them all at once when it woke.
  if (context?.state !== "running") return;
  const source = new AudioBufferSourceNode(context, { buffer: sounds[sound] ?? null, playbackRate });
  // The panner takes 3 dB from a sound in the middle, which the desktop's does not.
  const loudness = new GainNode(context, { gain: gain * Math.SQRT2 });
  source.connect(loudness).connect(new StereoPannerNode(context, { pan })).connect(context.destination);
  source.start();
}
