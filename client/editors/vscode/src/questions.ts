// What a decision or an edit needs from the user. Each answer is undefined if they cancelled.

import * as vscode from "vscode";
import { type Finding, Problem } from "./protocol";

/** The optional keys of the language server's commands. */
export type Answers = Partial<Record<"reason" | "commit" | "title" | "priority" | "at" | "assignee", string>>;

async function ask(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ ignoreFocusOut: true, ...options }))?.trim();
}

export async function whyDismiss(id: string): Promise<Answers | undefined> {
  const reason = await ask({
    title: `Dismiss ${id}`,
    prompt: "Why? The reason goes into .docket/decisions/, for the team to read.",
    validateInput: (text) => (text.trim() ? undefined : "A dismissal needs a reason."),
  });
  return reason === undefined ? undefined : { reason };
}

export async function howDone(id: string): Promise<Answers | undefined> {
  const title = `Mark ${id} as done`;
  const reason = await ask({ title, prompt: "How was it done? This may stay empty." });
  if (reason === undefined) return undefined;
  const commit = await ask({ title, prompt: "Which commit did it? This may stay empty.", placeHolder: "HEAD" });
  return commit === undefined ? undefined : { reason, commit: commit || undefined };
}

export async function howUrgent(id: string): Promise<Answers | undefined> {
  const priority = await vscode.window.showQuickPick(["HIGH", "MEDIUM", "LOW"], { title: `How urgent is ${id}?` });
  return priority === undefined ? undefined : { priority };
}

export async function whatToEdit({ id, suggested_title, assignee }: Finding): Promise<Answers | undefined> {
  const title = `Edit ${id}`;
  const text = (key: keyof Answers, prompt: string, value: string) => async () => {
    const answer = await ask({ title, prompt: `${prompt} Leave it empty to take an earlier edit back.`, value });
    return answer === undefined || answer === value ? undefined : { [key]: answer };
  };
  const fields = [
    { label: "Title", answer: text("title", "What is to be done?", suggested_title) },
    { label: "Priority", answer: () => howUrgent(id) },
    { label: "Place", description: "Move it to the cursor's line", answer: () => ({ at: cursorPlace() }) },
    { label: "Assignee", answer: text("assignee", "The GitHub login of whoever is to do it.", assignee ?? "") },
  ];
  return (await vscode.window.showQuickPick(fields, { title }))?.answer();
}

/** With a case in front, the cursor that counts is the one in the file beside it. */
function cursorPlace(): string {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const isOfFile = (editor?: vscode.TextEditor) => editor?.document.uri.scheme === "file";
  const [editor, another] = isOfFile(activeTextEditor) ? [activeTextEditor] : visibleTextEditors.filter(isOfFile);
  if (!editor || another) throw new Problem("usage", "The cursor is in no file", "Put it where the work belongs.");
  // The daemon counts the lines of the saved file.
  if (editor.document.isDirty) throw new Problem("usage", "The file has unsaved changes", "Save it first.");
  return `${editor.document.uri.fsPath}:${editor.selection.active.line + 1}`;
}
