// What a person can do with a finding, from the view, a case or the command palette.

import * as vscode from "vscode";
import type { CaseDocuments } from "./case";
import { type Feed, type Subject, projects } from "./feed";
import type { Target } from "./language";
import { type Entry, headline, survey } from "./overview";
import { type Choice, pickFinding } from "./picker";
import { Problem } from "./protocol";
import { type Answers, howDone, whatToEdit } from "./questions";
import { plain } from "./wording";

export interface Action {
  /** Ends the question "Which finding do you want to …?" */
  verb: string;
  offered(feed: Feed): Choice[] | Promise<Choice[]>;
  perform(subject: Subject): Promise<void>;
}

const open = (feed: Feed) => (feed.list?.findings ?? []).map((finding) => ({ feed, finding }));
/** A gate's or a slice's finding changes only through its file. */
const decidable = (feed: Feed) => open(feed).filter(({ finding }) => finding.source === "review");
const decided = async (feed: Feed) => (await feed.decided()).map((finding) => ({ feed, finding }));

/** By the last part of their commands' names. */
export function actions(cases: CaseDocuments) {
  return {
    showCase: { verb: "see", offered: open, perform: (subject) => cases.open(subject) },
    openThread: { verb: "open", offered: open, perform: byServer("openThread") },
    done: { verb: "mark as done", offered: decidable, perform: byServer("done", ({ id }) => howDone(id)) },
    confirm: { verb: "confirm", offered: decidable, perform: byServer("confirm") },
    edit: {
      verb: "edit",
      offered: decidable,
      perform: byServer("edit", async ({ feed, id }) => whatToEdit(await feed.find(id))),
    },
    snooze: { verb: "snooze", offered: decidable, perform: byServer("snooze") },
    dismiss: { verb: "dismiss", offered: decidable, perform: byServer("dismiss") },
    reopen: { verb: "reopen", offered: decided, perform: reopen },
  } satisfies Record<string, Action>;
}

/** `from` is the row or the document whose button or menu was used. The palette gives none. */
export async function run(action: Action, feeds: Feed[], cases: CaseDocuments, from?: Entry | vscode.Uri) {
  try {
    const given =
      from && "finding" in from
        ? { feed: from.feed, id: from.finding.id }
        : cases.subjectOf(from ?? vscode.window.activeTextEditor?.document.uri);
    const subject = given ?? (await pick(action, feeds));
    if (subject) await action.perform(subject);
  } catch (cause) {
    void vscode.window.showErrorMessage(plain(Problem.from(cause).text));
  }
}

async function pick(action: Action, feeds: Feed[]): Promise<Subject | undefined> {
  const answering = projects(feeds);
  if (answering.length === 0) throw new Problem("usage", headline(survey(feeds)), "The Findings view says more.");
  const choices = await Promise.all(answering.map(async (feed) => action.offered(feed)));
  return pickFinding(`Which finding do you want to ${action.verb}?`, choices.flat(), answering);
}

/** Has the language server act, as it does for a code action. */
function byServer(command: string, ask?: (subject: Subject) => Promise<Answers | undefined>) {
  return async (subject: Subject) => {
    const answers = ask ? await ask(subject) : {};
    if (!answers) return;
    const target: Target = { root: subject.feed.root, id: subject.id, ...answers };
    await vscode.commands.executeCommand(`docket.${command}`, target);
  };
}

async function reopen({ feed, id }: Subject): Promise<void> {
  const { text, warnings } = await feed.print("reopen", id);
  void vscode.window.showInformationMessage(plain(text));
  for (const warning of warnings) void vscode.window.showWarningMessage(plain(warning));
}
