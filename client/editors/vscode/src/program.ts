// Runs the `docket` program.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { Problem } from "./protocol";

export const MISSING = "missing_program";
/** Longer than docket itself waits for a daemon. */
const PATIENCE_MS = 60_000;
const MOST_OUTPUT_BYTES = 64 << 20;

export interface Printed {
  text: string;
  warnings: string[];
}

export class Program {
  readonly path: string;
  /** The editor's own, never the workspace: a relative path, and on Windows any name, is looked for here first. */
  readonly folder = dirname(process.execPath);

  constructor(setting: string) {
    this.path = setting.trim().replace(/^~(?=[/\\])/, () => homedir()) || "docket";
  }

  /** Fails with the code `MISSING` unless the program runs, and is docket. */
  async check(): Promise<void> {
    const { stdout } = await this.run("--version");
    if (!stdout.startsWith("docket ")) throw this.missing("is another program");
  }

  /** Starts the daemon if need be, and says where it listens. */
  async socket(): Promise<string> {
    const { stdout, stderr } = await this.run("daemon", "socket", "--json");
    const { socket, error } = parse(stdout);
    if (socket) return socket;
    if (error) throw new Problem(error.code, error.message, error.hint);
    throw new Problem("daemon", stderr.trim() || "docket named no socket", "Run `docket doctor`.");
  }

  /** What a command tells a person. */
  async print(...args: string[]): Promise<Printed> {
    const { stdout, stderr, hasFailed } = await this.run(...args);
    const told = (label: string) =>
      stderr.split("\n").flatMap((line) => (line.startsWith(label) ? [line.slice(label.length)] : []));
    if (hasFailed) throw new Problem("daemon", told("error: ")[0] ?? "docket gave no answer", told("hint: ")[0]);
    return { text: stdout, warnings: told("warning: ") };
  }

  private run(...args: string[]): Promise<{ stdout: string; stderr: string; hasFailed: boolean }> {
    return new Promise((resolve, reject) => {
      const env = { ...process.env, NO_COLOR: "1" };
      const options = { cwd: this.folder, env, timeout: PATIENCE_MS, maxBuffer: MOST_OUTPUT_BYTES, windowsHide: true };
      execFile(this.path, args, options, (error, stdout, stderr) => {
        // A number is an exit status, and then the output says what went wrong.
        if (typeof error?.code !== "string") resolve({ stdout, stderr, hasFailed: error !== null });
        else reject(this.missing(error.code === "ENOENT" ? "was not found" : "cannot be run"));
      }).stdin?.end();
    });
  }

  private missing(how: string): Problem {
    const hint = "Install docket, or give its path in the setting docket.program.";
    return new Problem(MISSING, `The program "${this.path}" ${how}`, hint);
  }
}

interface SocketAnswer {
  socket?: string;
  error?: { code: string; message: string; hint: string };
}

function parse(output: string): SocketAnswer {
  try {
    return (JSON.parse(output) as SocketAnswer | null) ?? {};
  } catch {
    return {};
  }
}
