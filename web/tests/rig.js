// A copy of the site on loopback, Chromium, and the desktop's program to hold them against.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const PROJECT = path.resolve(import.meta.dirname, "../..");
export const TARGET = path.resolve(PROJECT, process.env.CARGO_TARGET_DIR ?? "target");

const QUIET = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
/** The flags that leave a browser with each as its best. */
export const GRAPHICS = {
  webgpu: [...SOFTWARE, "--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader"],
  webgl2: SOFTWARE,
  none: ["--disable-gpu", "--disable-3d-apis", "--disable-software-rasterizer"],
};

/** The hash that each built-in solution ends with, which the desktop's tests hold it to. */
export function solutions() {
  const lines = fs.readFileSync(path.join(PROJECT, "tests/fixtures/hashes.txt"), "utf8").trim().split("\n");
  return new Map(lines.map((line) => /** @type {[string, string]} */ (line.split(" "))));
}

export class Rig {
  /** It is served, so a link can name what is put here. */
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "tintype-"));
  /** @type {(() => unknown)[]} */
  #endings = [() => fs.rmSync(this.folder, { recursive: true })];
  address = "";

  static async open() {
    const rig = new Rig();
    fs.cpSync(path.join(TARGET, "web"), rig.folder, { recursive: true });
    rig.address = await rig.serve();
    return rig;
  }

  /** Gives the address of one more host of the folder. */
  async serve() {
    const server = spawn(path.join(TARGET, "debug/tintype-site"), ["serve", this.folder, "0"], { stdio: ["ignore", "pipe", "inherit"] });
    this.#endings.unshift(() => server.kill());
    const [address] = await once(createInterface(server.stdout), "line");
    return String(address);
  }

  /** @param {keyof typeof GRAPHICS} graphics */
  async launch(graphics) {
    const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath, args: [...QUIET, ...GRAPHICS[graphics]] });
    this.#endings.unshift(() => browser.close());
    return browser;
  }

  /** @param {string} name */
  path(name) {
    return path.join(this.folder, name);
  }

  /**
   * @param {string} name
   * @param {string | Uint8Array} content
   */
  write(name, content) {
    fs.writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /**
   * Runs the desktop's program in the folder, and gives what it prints. It must succeed.
   * @param {string[]} words
   */
  run(...words) {
    return execFileSync(process.env.TINTYPE ?? path.join(TARGET, "debug/tintype"), words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** @param {string} file */
  read(file) {
    return fs.readFileSync(file, "utf8");
  }

  async close() {
    for (const end of this.#endings) await end();
  }
}
