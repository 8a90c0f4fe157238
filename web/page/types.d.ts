// The JSON that `src/browser` gives the page.

export interface Status {
  /** Whether a game or a recording has yet to give its first view. */
  isStarting: boolean;
  /** Why the view could not be drawn. */
  undrawn: string | null;
  isDriverBroken: boolean;
  isCanvasLost: boolean;
  wantsMouse: boolean;
  missesFont: boolean;
  level: string | null;
  /** Its title and its lit row. */
  menu: [string, string] | null;
  playhead: Playhead | null;
  request: Request | null;
}

export interface Playhead {
  tick: number;
  last: number;
  speed: number;
  isPlaying: boolean;
}

export type Request =
  | { kind: "chooseFiles" | "goHome" | "downloadProgress" }
  | { kind: "downloadRecording"; path: string; isComplete: boolean }
  | { kind: "tell"; trouble: string };

export interface Outline {
  sides: [Side] | [Side, Side];
}

export interface Side {
  name: string;
  last: number;
  runs: { kind: "kept" | "abandoned" | "rewind"; ticks: [number, number]; ages: [number, number] }[];
  marks: Label[];
  moments: Label[];
  crashes: Label[];
  /** The first and the last of each run of ticks that cannot be read. */
  lost: [number, number][];
  flaws: string[];
  isDrawable: boolean;
  /** Why it cannot be taken over. */
  unplayable: string | null;
  firstDifference: number | null;
}

export interface Label {
  name: string;
  tick: number;
}

/** Some of the inspector's cells, side by side. */
export interface Run {
  text: string;
  width: number;
  ink: string;
  paper: string;
  manner: string;
}
