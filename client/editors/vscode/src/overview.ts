// What the view and the status bar say, worked out from every folder's answer.

import { basename, isAbsolute, join, relative, sep } from "node:path";
import type { Feed } from "./feed";
import { type Coverage, type Finding, Problem } from "./protocol";

export interface Entry {
  feed: Feed;
  root: string;
  finding: Finding;
  /** Absolute. Undefined if it names no file of the project. */
  file?: string;
}

export interface Group {
  key: string;
  /** As the user knows it. Empty for findings that name no file. */
  path: string;
  file?: string;
  entries: Entry[];
}

export interface Overview {
  /** The file with the most urgent finding comes first. */
  groups: Group[];
  count: number;
  /** Why the count may be too low. */
  warnings: string[];
  /** What the count rests on. */
  basis: string[];
  /** How many projects gave a list. */
  answered: number;
  isLoading: boolean;
  /** False if docket has no business in any folder. */
  isRelevant: boolean;
}

export function survey(feeds: readonly Feed[]): Overview {
  const groups = new Map<string, Group>();
  const roots = new Set<string>();
  const warnings: string[] = [];
  const basis: string[] = [];
  const places = new Set(feeds.map(({ root }) => root));
  const prefix = (folder: string, separator: string) => (places.size > 1 ? basename(folder) + separator : "");

  for (const feed of feeds) {
    const { state } = feed;
    if (state instanceof Problem) {
      (isNoProject(state) ? basis : warnings).push(prefix(feed.folder, ": ") + state.text);
    }
    // Two folders of one project have the same findings.
    if (!state || state instanceof Problem || roots.has(state.root)) continue;
    const { root } = state;
    roots.add(root);
    warnings.push(...state.warnings.map((warning) => prefix(root, ": ") + warning));
    basis.push(...state.coverage.map((coverage) => prefix(root, ": ") + describe(coverage)));
    for (const finding of state.findings) {
      const path = finding.path ?? finding.original_path ?? "";
      const key = `${root}\n${path}`;
      const file = finding.path ? inside(root, finding.path) : undefined;
      const group = groups.get(key) ?? { key, path: path && prefix(root, "/") + path, file, entries: [] };
      groups.set(key, group);
      group.entries.push({ feed, root, finding, file });
    }
  }
  return {
    groups: [...groups.values()],
    count: [...groups.values()].reduce((sum, group) => sum + group.entries.length, 0),
    warnings,
    basis,
    answered: roots.size,
    isLoading: feeds.some(({ state }) => !state),
    isRelevant: feeds.some(({ state }) => state && !isNoProject(state)),
  };
}

/** The overview of a window in which nothing can be asked. */
export function failure(problem: Problem): Overview {
  return { ...survey([]), warnings: [problem.text], isRelevant: true };
}

export function headline({ count, answered, warnings, isLoading, basis }: Overview): string {
  if (count > 0) return `${counted(count, "open finding")}.`;
  if (isLoading) return "Asking docket…";
  if (warnings.length > 0) return answered > 0 ? "None found, but this is no all-clear." : "The findings are unknown.";
  if (answered > 0) return "No open findings.";
  return basis.length > 0 ? "docket knows no project here." : "Open a folder to see its findings.";
}

function isNoProject(state: Feed["state"]): boolean {
  return state instanceof Problem && state.code === "no_repository";
}

/** A finding's path was written by others, and may lead anywhere. */
function inside(root: string, path: string): string | undefined {
  const file = join(root, path);
  return isAbsolute(path) || relative(root, file).split(sep)[0] === ".." ? undefined : file;
}

function describe({ repository, merged_pulls, synced_at }: Coverage): string {
  const style = { dateStyle: "medium", timeStyle: "short" } as const;
  const when = synced_at ? `as of ${new Date(synced_at).toLocaleString(undefined, style)}` : "never fully synced";
  return `Indexed: ${counted(merged_pulls, "merged pull request")}${repository ? ` of ${repository}` : ""}, ${when}.`;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
