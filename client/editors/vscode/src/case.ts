// A finding's case as a read-only document. It is what `docket show` prints, so all of it stays plain text.

import * as vscode from "vscode";
import type { Feed, Subject } from "./feed";
import { Problem } from "./protocol";

const SCHEME = "docket-case";

export class CaseDocuments implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  constructor(private readonly feeds: () => readonly Feed[]) {}

  async open({ feed, id }: Subject): Promise<void> {
    const finding = await feed.find(id);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${finding.id}`, query: feed.folder });
    const document = await vscode.workspace.openTextDocument(uri);
    // Else the editor guesses a language from the code that it quotes.
    await vscode.languages.setTextDocumentLanguage(document, SCHEME);
    await vscode.window.showTextDocument(uri, { viewColumn: column() });
  }

  /** Undefined unless `uri` is the case of a finding in one of the window's folders. */
  subjectOf(uri: vscode.Uri | undefined): Subject | undefined {
    if (uri?.scheme !== SCHEME) return undefined;
    const feed = this.feeds().find(({ folder }) => folder === uri.query);
    return feed && { feed, id: uri.path.slice(1) };
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const subject = this.subjectOf(uri);
    if (!subject) return "docket is not connected to this finding's folder.";
    return subject.feed.print("show", subject.id).then(
      ({ text, warnings }) => [text, ...warnings.map((warning) => `⚠ ${warning}\n`)].join("\n"),
      (cause: unknown) => Problem.from(cause).text,
    );
  }

  refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      // Asking without a connection would start a daemon that the feed is holding back from.
      if (this.subjectOf(uri)?.feed.list) this.changes.fire(uri);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.registration, this.changes).dispose();
  }
}

/** Beside the code, and in the place of an earlier case. */
function column(): vscode.ViewColumn {
  const earlier = vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === SCHEME);
  return earlier?.viewColumn ?? vscode.ViewColumn.Beside;
}
