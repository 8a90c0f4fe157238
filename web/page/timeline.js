// A recording's timeline. Ticks go across and the world's age goes up, so a rewind is a fall, and the branch that it
// abandons is dotted.

import { button, byId } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
/** The room that a landmark's glyph takes, and that its name needs, in pixels. */
const [GLYPH_ROOM, NAME_ROOM] = [12, 50];

export class Timeline {
  #track = byId("timeline");
  /** @type {import("./types.js").Side | undefined} */
  #side;
  #goTo;

  /** @param {(tick: number) => void} goTo */
  constructor(goTo) {
    this.#goTo = goTo;
    const track = this.#track;
    const scrub = (/** @type {PointerEvent} */ event) => {
      const { left, width } = track.getBoundingClientRect();
      goTo(Math.round(Math.max(0, (event.clientX - left) / width) * (this.#side?.last ?? 0)));
    };
    track.addEventListener("pointerdown", (event) => {
      if (event.target instanceof HTMLButtonElement) return;
      track.setPointerCapture(event.pointerId);
      scrub(event);
    });
    track.addEventListener("pointermove", (event) => track.hasPointerCapture(event.pointerId) && scrub(event));
    new ResizeObserver(() => this.#placeLandmarks()).observe(track);
  }

  /** @param {import("./types.js").Side} side */
  show(side) {
    this.#side = side;
    const oldest = side.runs.reduce((most, run) => Math.max(most, ...run.ages), 1);
    const all = [...side.runs, ...side.lost.map((ticks) => ({ kind: "lost", ticks, ages: /** @type {const} */ ([0, 0]) }))];
    const paths = ["abandoned", "rewind", "kept", "lost"].map((kind) => {
      const runs = all.filter((run) => run.kind === kind);
      const path = document.createElementNS(SVG, "path");
      path.classList.add(kind);
      path.setAttribute("d", runs.map(({ ticks, ages }) => `M${ticks[0]} ${-ages[0]}L${ticks[1]} ${-ages[1]}`).join(""));
      return path;
    });
    byId("course").setAttribute("viewBox", `0 ${-oldest} ${Math.max(side.last, 1)} ${oldest}`);
    byId("course").replaceChildren(...paths);
    this.#track.ariaValueMax = String(side.last);
    this.#placeLandmarks();
  }

  /** @param {number} tick */
  moveTo(tick) {
    this.#track.ariaValueNow = String(tick);
    byId("playhead").style.left = `${this.#share(tick) * 100}%`;
  }

  /** @param {number} tick */
  #share(tick) {
    return tick / Math.max(this.#side?.last ?? 1, 1);
  }

  /** Where they crowd, the most telling stay. */
  #placeLandmarks() {
    if (!this.#side) return;
    const { firstDifference, crashes, marks, moments } = this.#side;
    const width = this.#track.clientWidth;
    const kinds = [
      { kind: "difference", glyph: "≠", labels: firstDifference === null ? [] : [{ name: "first difference", tick: firstDifference }] },
      { kind: "crash", glyph: "✖", labels: crashes },
      { kind: "moment", glyph: "◆", labels: moments },
      { kind: "mark", glyph: "⚑", labels: marks },
    ];
    /** @type {{ kind: string, glyph: string, name: string, tick: number, x: number }[]} */
    const placed = [];
    for (const { kind, glyph, labels } of kinds) {
      for (const { name, tick } of labels) {
        const x = this.#share(tick) * width;
        const near = placed.find((other) => Math.abs(other.x - x) < GLYPH_ROOM);
        if (!near) placed.push({ kind, glyph, name, tick, x });
      }
    }
    placed.sort((a, b) => a.x - b.x);
    const buttons = placed.map(({ kind, glyph, name, tick, x }, index) => {
      const room = (placed[index + 1]?.x ?? width) - x;
      const landmark = button(room < NAME_ROOM ? glyph : `${glyph} ${name}`, () => this.#goTo(tick), kind);
      landmark.ariaLabel = landmark.title = `${name}, at tick ${tick}`;
      landmark.style.left = `${x}px`;
      if (room >= NAME_ROOM) landmark.style.maxWidth = `${room}px`;
      return landmark;
    });
    byId("landmarks").replaceChildren(...buttons);
  }
}
