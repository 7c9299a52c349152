// Asks which finding a command is about.

import * as vscode from "vscode";
import type { Feed, Subject } from "./feed";
import type { Finding } from "./protocol";
import { plain, remarks } from "./wording";

export interface Choice {
  feed: Feed;
  finding: Finding;
}

type Item = vscode.QuickPickItem & { subject: Subject };

/** Offers `choices`, and whatever id or link is typed, in each of `projects`. Undefined if cancelled. */
export function pickFinding(title: string, choices: Choice[], projects: Feed[]): Promise<Subject | undefined> {
  const listed = choices.map(({ feed, finding }) => ({
    label: plain(finding.suggested_title),
    description: finding.id,
    detail: plain([finding.path ?? finding.original_path, remarks(finding)].filter(Boolean).join(" · ")),
    subject: { feed, id: finding.id },
  }));
  const typed = (id: string) =>
    projects.map((feed) => ({
      label: plain(id),
      description: plain(`Look it up in ${feed.root}`),
      alwaysShow: true,
      subject: { feed, id },
    }));

  const picker = vscode.window.createQuickPick<Item>();
  picker.title = title;
  picker.placeholder = "Pick one, or give an id or a link";
  picker.matchOnDescription = picker.matchOnDetail = true;
  picker.items = listed;
  picker.onDidChangeValue((value) => {
    const id = value.trim();
    const isUnlisted = /^\S*\d\S*$/.test(id) && !listed.some(({ subject }) => subject.id.includes(id));
    picker.items = isUnlisted ? [...listed, ...typed(id)] : listed;
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      if (!item) return;
      resolve(item.subject);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
