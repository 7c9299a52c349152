// Against the real daemon. tests/editors/vscode.rs sets up the projects and runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Feed } from "../src/feed";
import { type Overview, headline, survey } from "../src/overview";
import { MISSING, Program } from "../src/program";
import { plain, remarks } from "../src/wording";

const { DOCKET = "", DEMO = "", UNREAD = "" } = process.env;
const docket = (...args: string[]) => execFileSync(DOCKET, args, { cwd: DEMO, encoding: "utf8", stdio: "pipe" });

/** Follows these folders, and gives a function that waits for a state of the view. */
function follow(context: TestContext, ...folders: string[]) {
  const feeds = folders.map((folder) => new Feed(new Program(DOCKET), folder, () => undefined));
  for (const feed of feeds) context.after(() => feed.dispose());
  return async (holds: (overview: Overview) => boolean) => {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
      const overview = survey(feeds);
      if (!overview.isLoading && holds(overview)) return overview;
      await sleep(20);
    }
    assert.fail(`gave up at ${JSON.stringify(feeds.map((feed) => feed.state))}`);
  };
}

function backlog({ groups }: Overview) {
  return groups.find(({ path }) => path === "parcel/uploads/backlog.py")?.entries[0];
}

void test("changes arrive, before and after the daemon is killed", async (context) => {
  const until = follow(context, DEMO, join(DEMO, "parcel"));
  const id = backlog(await until(({ count }) => count === 4))?.finding.id ?? "";
  docket("snooze", id, "30d");
  await until(({ count }) => count === 3);

  process.kill((JSON.parse(docket("daemon", "status", "--json")) as { pid: number }).pid, "SIGKILL");
  assert.equal(headline(await until(({ answered }) => answered === 0)), "The findings are unknown.");
  await until(({ count, warnings }) => count === 3 && warnings.length === 0);
  docket("reopen", id);
  await until(({ count }) => count === 4);
});

void test("lines follow saved and unsaved edits", async (context) => {
  const until = follow(context, DEMO);
  const { feed, finding, file } = backlog(await until(({ count }) => count === 4)) ?? assert.fail();
  assert.ok(file);
  const text = readFileSync(file, "utf8");
  assert.equal(await feed.lineIn(finding, file, `\n\n\n${text}`), 14);
  writeFileSync(file, `\n${text}`);
  await feed.refresh();
  await until((overview) => backlog(overview)?.finding.line === 12);
});

void test("a row names its assignee and its judge, and a decision can be taken back", async (context) => {
  const until = follow(context, DEMO);
  docket("edit", "r1110", "--assignee", "octocat");
  docket("confirm", "r1110");
  const { feed, finding } = backlog(await until((it) => !!backlog(it)?.finding.judgment)) ?? assert.fail();
  assert.match(remarks(finding), /#11 · for octocat · confirmed by ./);
  assert.deepEqual(
    (await feed.decided()).map(({ id }) => id),
    ["r1110"],
  );
  assert.match((await feed.print("reopen", finding.url ?? "")).text, /^Reopened r1110/);
  assert.deepEqual(await feed.decided(), []);
});

void test("a case is plain text, and an unknown id is named", async (context) => {
  const { feed } = backlog(await follow(context, DEMO)(({ count }) => count === 4)) ?? assert.fail();
  const { id } = await feed.find((await feed.find("r1430")).url ?? "");
  const { text } = await feed.print("show", id);
  assert.match(text, /Conversation\n.*▶.*As reviewed.*Leads.*\+def check.*Evidence.*Fixes r1430/s);
  await assert.rejects(feed.print("show", "--r999"), { message: /no finding has the id --r999/, hint: /./ });
  assert.equal(plain("[a](command:b) $(check)"), "[a] (command:b) $ (check)");
});

void test("a project that was never read is no all-clear", async (context) => {
  const overview = await follow(context, UNREAD)(({ answered }) => answered === 1);
  assert.equal(headline(overview), "None found, but this is no all-clear.");
  assert.match(overview.warnings.join(), /docket audit/);
});

void test("a folder outside any project gets no status bar item", async (context) => {
  const folder = join(DEMO, "..", "plain");
  mkdirSync(folder);
  const overview = await follow(context, folder)(() => true);
  assert.deepEqual([overview.isRelevant, headline(overview)], [false, "docket knows no project here."]);
});

void test("a missing or wrong program is named", async () => {
  await new Program(DOCKET).check();
  await assert.rejects(new Program("/nowhere/docket").check(), { code: MISSING, message: /was not found/ });
  await assert.rejects(new Program("git").check(), { code: MISSING, message: /is another program/ });
});
