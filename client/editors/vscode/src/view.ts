// The findings view and the status bar. Other people's text goes only where it is shown as plain text.

import { realpathSync } from "node:fs";
import { posix, relative, resolve, sep } from "node:path";
import * as vscode from "vscode";
import { type Entry, type Group, type Overview, headline } from "./overview";
import { remarks } from "./wording";

export const REVEAL = "docket.findings.reveal";

const ICONS: Record<string, vscode.ThemeIcon | undefined> = {
  HIGH: new vscode.ThemeIcon("circle-large-filled", new vscode.ThemeColor("charts.red")),
  MEDIUM: new vscode.ThemeIcon("color-mode", new vscode.ThemeColor("charts.yellow")),
  LOW: new vscode.ThemeIcon("circle-large-outline", new vscode.ThemeColor("charts.blue")),
};

export class FindingsView implements vscode.TreeDataProvider<Group | Entry> {
  private groups: Group[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly tree = vscode.window.createTreeView("docket.findings", { treeDataProvider: this });
  private readonly status = vscode.window.createStatusBarItem("count", vscode.StatusBarAlignment.Left);

  constructor() {
    this.status.name = "docket findings";
    this.status.command = "docket.findings.focus";
  }

  show(overview: Overview): void {
    const { count, answered, basis, isLoading } = overview;
    const warnings = overview.warnings.map((warning) => `⚠ ${warning}`);
    const summary = [headline(overview), ...warnings, ...basis].join("\n\n");

    this.groups = overview.groups;
    this.changes.fire();
    this.tree.message = count > 0 ? warnings.join("\n\n") : summary;
    this.tree.badge = { value: count, tooltip: headline(overview) };

    const isKnown = count > 0 || (answered > 0 && !isLoading);
    this.status.text = `$(comment-discussion) ${isKnown ? count : "?"}${warnings.length > 0 ? " $(warning)" : ""}`;
    this.status.tooltip = `docket: ${summary}`;
    this.status.accessibilityInformation = { label: `docket: ${summary}` };
    if (overview.isRelevant) this.status.show();
    else this.status.hide();
  }

  getChildren(parent?: Group | Entry): (Group | Entry)[] {
    if (!parent) return this.groups;
    return "entries" in parent ? parent.entries : [];
  }

  getTreeItem(node: Group | Entry): vscode.TreeItem {
    return "entries" in node ? groupItem(node) : entryItem(node);
  }

  dispose(): void {
    vscode.Disposable.from(this.tree, this.status, this.changes).dispose();
  }
}

/** Opens a finding's file at its line. False if there is no such file. */
export async function reveal({ feed, finding, file }: Entry): Promise<boolean> {
  if (!file) return false;
  const document = await vscode.workspace.openTextDocument(asOpened(file, feed.folder)).then(
    (opened) => opened,
    () => undefined,
  );
  if (!document) return false;
  const line = document.isDirty ? await feed.lineIn(finding, file, document.getText()) : finding.line;
  const row = document.lineAt(Math.max(0, Math.min(line ?? 1, document.lineCount) - 1));
  const start = new vscode.Position(row.lineNumber, row.firstNonWhitespaceCharacterIndex);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start) });
  return true;
}

/** The daemon resolves links, and the editor would take that spelling for a second file. */
function asOpened(file: string, folder: string): vscode.Uri {
  const within = relative(realpathSync(folder), file);
  return vscode.Uri.file(within.split(sep)[0] === ".." ? file : resolve(folder, within));
}

function groupItem({ key, path, file }: Group): vscode.TreeItem {
  const item = new vscode.TreeItem(posix.basename(path) || "(no file)", vscode.TreeItemCollapsibleState.Expanded);
  const folder = posix.dirname(path);
  item.id = key;
  item.description = folder === "." ? "" : folder;
  item.tooltip = path;
  item.iconPath = vscode.ThemeIcon.File;
  item.resourceUri = file ? vscode.Uri.file(file) : undefined;
  return item;
}

function entryItem(entry: Entry): vscode.TreeItem {
  const { id, source, record, priority, author, url, ...finding } = entry.finding;
  const description = remarks(entry.finding);

  const item = new vscode.TreeItem(finding.suggested_title);
  item.id = `${entry.root}\n${id}`;
  item.description = description;
  item.iconPath = ICONS[priority];
  item.tooltip = [
    finding.suggested_title,
    `${priority} · ${id} · ${description}`,
    `${author ?? "reviewer"}: ${finding.reviewer_quote}`,
  ].join("\n\n");
  item.accessibilityInformation = { label: `${priority}: ${finding.suggested_title}, ${description}` };
  const traits = ["finding", (url ?? record) && "linked", source === "review" && "review"];
  item.contextValue = traits.filter(Boolean).join(" ");
  item.command = { command: REVEAL, title: "Go to Finding", arguments: [entry] };
  return item;
}
