// Phrases about a finding, as the command line words them.

import type { Finding, Judgment } from "./protocol";

const JUDGED: Record<string, string | undefined> = {
  done: "marked done by",
  verdict: "verified by the reader",
  not_deferred: "lowered by the reader",
};

/** What a list says after the title. */
export function remarks({ source, pr, record, line, pending, assignee, judgment }: Finding): string {
  const origin = record ? `${source} ${record.name} ${record.label}` : pr && `#${pr}`;
  const parts = [line && `line ${line}`, origin, pending && "pending", assignee && `for ${assignee}`];
  return [...parts, judgment && judged(judgment)].filter(Boolean).join(" · ");
}

function judged({ kind, who, disputed }: Judgment): string {
  return `${disputed ? "disputed by the reader" : (JUDGED[kind] ?? `${kind} by`)} ${who}`;
}

/** For notifications and lists to pick from, which make a link of `[a](b)` and an icon of `$(a)`. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (").replaceAll("$(", "$ (");
}
