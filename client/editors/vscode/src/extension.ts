// Joins the language client and the findings view to the editor.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type Action, actions, run } from "./actions";
import { CaseDocuments } from "./case";
import { Feed } from "./feed";
import { languageClient } from "./language";
import { type Entry, failure, survey } from "./overview";
import { Program } from "./program";
import { Problem } from "./protocol";
import { FindingsView, REVEAL, reveal } from "./view";

const SETTING = "docket.program";

class Extension {
  private readonly view = new FindingsView();
  private readonly cases = new CaseDocuments(() => this.feeds);
  readonly actions = actions(this.cases);
  private readonly log = vscode.window.createOutputChannel("docket", { log: true });
  private feeds: Feed[] = [];
  private client?: LanguageClient;
  /** Starts and stops take turns. */
  private turn = Promise.resolve();

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stop();
      await this.start();
    });
  }

  refresh(): void {
    for (const feed of this.feeds) void feed.refresh();
  }

  async act(action: Action, from?: Entry | vscode.Uri): Promise<void> {
    // The view can be ready before the server's commands are.
    await this.turn;
    await run(action, this.feeds, this.cases, from);
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.stop());
    vscode.Disposable.from(this.view, this.cases, this.log).dispose();
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.turn = this.turn.then(work).catch((cause: unknown) => this.log.error(Problem.from(cause).text));
    return this.turn;
  }

  private async start(): Promise<void> {
    // The setting's scope keeps workspaces out of it.
    const setting = vscode.workspace.getConfiguration().get(SETTING);
    const program = new Program(typeof setting === "string" ? setting : "");
    try {
      await program.check();
    } catch (cause) {
      const problem = Problem.from(cause);
      this.view.show(failure(problem));
      void offerSetting(problem);
      return;
    }
    const show = () => {
      this.view.show(survey(this.feeds));
      this.cases.refresh();
    };
    const folders = vscode.workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file") ?? [];
    this.feeds = folders.map(({ uri }) => new Feed(program, uri.fsPath, show));
    show();
    this.client = languageClient(program, this.log);
    await this.client.start();
  }

  private async stop(): Promise<void> {
    const { client, feeds } = this;
    this.client = undefined;
    this.feeds = [];
    for (const feed of feeds) feed.dispose();
    // A client whose server has died refuses to stop.
    await client?.dispose().catch(() => undefined);
  }
}

async function offerSetting(problem: Problem): Promise<void> {
  if (await vscode.window.showWarningMessage(problem.text, "Open Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}

let running: Extension | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const extension = (running = new Extension());
  const { commands, window, workspace } = vscode;
  context.subscriptions.push(
    commands.registerCommand("docket.restart", () => extension.restart()),
    commands.registerCommand(REVEAL, async (entry: Entry) => {
      if (!(await reveal(entry))) await extension.act(extension.actions.openThread, entry);
    }),
    ...Object.entries(extension.actions).map(([name, action]) =>
      commands.registerCommand(`docket.findings.${name}`, (from?: Entry | vscode.Uri) => extension.act(action, from)),
    ),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && extension.restart()),
    workspace.onDidChangeWorkspaceFolders(() => extension.restart()),
    // An edit moves lines and changes no finding, so the daemon says nothing of it.
    workspace.onDidSaveTextDocument(() => extension.refresh()),
    window.onDidChangeWindowState(({ focused }) => focused && extension.refresh()),
  );
  void extension.restart();
}

export async function deactivate(): Promise<void> {
  await running?.close();
}
