// The client of `docket lsp`, which gives diagnostics, hovers and code actions.

import * as vscode from "vscode";
import { LanguageClient, type Middleware, RevealOutputChannelOn } from "vscode-languageclient/node";
import type { Program } from "./program";
import { type Answers, howUrgent, whyDismiss } from "./questions";

const QUESTIONS: Record<string, typeof whyDismiss | undefined> = {
  "docket.dismiss": whyDismiss,
  "docket.edit": howUrgent,
};

/** The one argument of the server's commands. */
export interface Target extends Answers {
  root: string;
  id: string;
}

export function languageClient(program: Program, outputChannel: vscode.LogOutputChannel): LanguageClient {
  const server = { command: program.path, args: ["lsp"], options: { cwd: program.folder } };
  return new LanguageClient("docket", "docket", server, {
    documentSelector: [{ scheme: "file" }],
    outputChannel,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    middleware: { executeCommand },
  });
}

/** The protocol cannot ask for free text, and puts its choices in a corner, so code actions ask here. */
const executeCommand: Middleware["executeCommand"] = async (command, args, next): Promise<unknown> => {
  const target = args[0] as Target | undefined;
  const question = QUESTIONS[command];
  if (!question || !target || Object.keys(target).some((key) => key !== "root" && key !== "id")) {
    return next(command, args);
  }
  const answers = await question(target.id);
  return answers && next(command, [{ ...target, ...answers }]);
};
