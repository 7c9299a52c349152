// The parts of the daemon's answers that the extension reads. docs/openrpc.json has the rest.

export interface Finding {
  id: string;
  source: string;
  pr: number | null;
  pending: boolean;
  priority: string;
  path: string | null;
  original_path: string | null;
  line: number | null;
  suggested_title: string;
  reviewer_quote: string;
  author: string | null;
  url: string | null;
  record: { name: string; label: string } | null;
  assignee: string | null;
  /** Null while the status is docket's guess. */
  judgment: Judgment | null;
}

export interface Judgment {
  kind: string;
  who: string;
  disputed: boolean;
}

export interface Coverage {
  repository: string | null;
  synced_at: string | null;
  merged_pulls: number;
}

export interface FindingList {
  root: string;
  findings: Finding[];
  coverage: Coverage[];
  warnings: string[];
}

export interface Clock {
  warnings: string[];
}

/** An error as docket words it: a code for programs, the cause, and the next step. */
export class Problem extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint = "",
  ) {
    super(message);
  }

  static from(cause: unknown): Problem {
    if (cause instanceof Problem) return cause;
    return new Problem("daemon", cause instanceof Error ? cause.message : String(cause));
  }

  get text(): string {
    return `${this.message.replace(/\.$/, "")}. ${this.hint}`.trim();
  }
}
