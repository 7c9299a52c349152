// Keeps one folder's list of findings current, through restarts of the daemon.

import { setTimeout as sleep } from "node:timers/promises";
import { Connection } from "./connection";
import type { Printed, Program } from "./program";
import { type Clock, type Finding, type FindingList, Problem } from "./protocol";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const REOPENED_KINDS = ["done", "confirmed", "dismissed", "snoozed"];

/** A finding's id or link, and the folder in which it means something. */
export interface Subject {
  feed: Feed;
  id: string;
}

/** One feed of each project that gave a list. Two folders of one project have the same findings. */
export function projects(feeds: readonly Feed[]): Feed[] {
  return [...new Map(feeds.filter(({ list }) => list).map((feed) => [feed.root, feed])).values()];
}

export class Feed {
  /** Undefined until the first answer. A problem replaces the list, which may no longer be true. */
  state?: FindingList | Problem;
  private connection?: Connection;
  private watchWarnings: string[] = [];
  private isAsking = false;
  private isOutdated = false;
  private readonly disposal = new AbortController();

  constructor(
    private readonly program: Program,
    readonly folder: string,
    private readonly changed: () => void,
  ) {
    void this.follow();
  }

  get list(): FindingList | undefined {
    return this.state instanceof Problem ? undefined : this.state;
  }

  /** The project's, once that is known. */
  get root(): string {
    return this.list?.root ?? this.folder;
  }

  /** Asks again. Calls during a request become one more request. */
  async refresh(): Promise<void> {
    this.isOutdated = true;
    if (this.isAsking) return;
    this.isAsking = true;
    while (this.isOutdated && this.connection) {
      this.isOutdated = false;
      const params = { root: this.folder, working_lines: true };
      const state = await this.connection.call<FindingList>("findings.list", params).then(
        (list) => ({ ...list, warnings: [...list.warnings, ...this.watchWarnings] }),
        (cause: unknown) => Problem.from(cause),
      );
      this.set(state);
    }
    this.isAsking = false;
  }

  /** Where a finding is in the unsaved text of its file. */
  async lineIn(finding: Finding, file: string, unsaved: string): Promise<number | null> {
    const list = await this.call<FindingList>("findings.list", { paths: [file], unsaved }).catch(() => undefined);
    return (list?.findings.find(({ id }) => id === finding.id) ?? finding).line;
  }

  /** By id or link, whether it is open or not. */
  async find(id: string): Promise<Finding> {
    return (await this.call<{ finding: Finding }>("findings.show", { id })).finding;
  }

  /** Those with a decision that can be taken back. */
  async decided(): Promise<Finding[]> {
    const { findings } = await this.call<FindingList>("findings.list", { all: true });
    return findings.filter(({ judgment }) => judgment && REOPENED_KINDS.includes(judgment.kind));
  }

  /** Runs one of docket's commands on a finding, for the sake of its wording. */
  print(command: "show" | "reopen", id: string): Promise<Printed> {
    return this.program.print("-C", this.root, command, "--", id);
  }

  dispose(): void {
    this.disposal.abort();
    this.connection?.close();
  }

  private async call<T>(method: string, params: object): Promise<T> {
    if (!this.connection) throw new Problem("daemon", "The daemon is out of reach", "Try again in a moment.");
    return this.connection.call<T>(method, { root: this.folder, ...params });
  }

  private async follow(): Promise<void> {
    const { signal } = this.disposal;
    for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const began = Date.now();
      this.set(await this.listen().catch((cause: unknown) => Problem.from(cause)));
      // A daemon that keeps dying is not restarted at full speed.
      if (Date.now() - began > LONGEST_PAUSE_MS) pause = FIRST_PAUSE_MS;
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  /** Serves one connection, and gives the reason why it ended. */
  private async listen(): Promise<Problem> {
    const socket = await this.program.socket();
    this.disposal.signal.throwIfAborted();
    const moved = (clock: Clock) => {
      this.watchWarnings = clock.warnings;
      void this.refresh();
    };
    const connection = new Connection(socket, (method, params) => {
      if (method === "findings.changed") moved(params as Clock);
    });
    this.connection = connection;
    try {
      // Before the first list, so that no change falls between the two.
      moved(await connection.call<Clock>("findings.subscribe", { root: this.folder }));
      return await connection.closed;
    } finally {
      connection.close();
      this.connection = undefined;
    }
  }

  private set(state: FindingList | Problem): void {
    if (this.disposal.signal.aborted) return;
    this.state = state;
    this.changed();
  }
}
