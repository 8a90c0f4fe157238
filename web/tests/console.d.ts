// What the page leaves for the console.
declare const tintype: {
  holds(condition: string): boolean;
  status(): import("../page/types.js").Status | undefined;
  runSolution(level: string): { hash: string; ticks: number };
};
