local user = require("support")

local function judgment(id)
  return user.finding(id).judgment or {}
end

local function git(...)
  return vim.trim(vim.system({ "git", ... }):wait().stdout)
end

local link = "https://github.com/acme/widgets/pull/1#discussion_r101"
user.completes("Docket done ", { "r101", "r201", "commit=", "reason=" })
user.completes("Docket done r101 commit=", { "commit=HEAD" })

-- A wrong id loses none of the others.
vim.cmd(("Docket done %s r999 r201 reason=Capped at 1000, as max=1k commit=HEAD"):format(link))
user.is_told("r101 is done. r201 is done. Commit .docket/decisions to share that.\n"
  .. "docket: no finding has the id r999. ")
assert(judgment("r101").reason == "Capped at 1000, as max=1k")
assert(judgment("r101").proof.commit == git("rev-parse", "HEAD"))
user.completes("Docket reopen r1", { "r101" })
vim.cmd("Docket reopen r201")
user.is_told("r201 is reopened.")
vim.cmd("Docket reopen r201 r101")
user.is_told("r201 had no decision to take back. r101 is reopened.")

for words, complaint in pairs({
  ["done r101 commit=nowhere"] = "this clone has no commit nowhere",
  ["done r101 --commit HEAD"] = "there is no option --commit. Use commit=, reason=.",
  ["snooze r101 days=soon"] = "days= takes a number",
  ["snooze r101 days=0"] = "a snooze lasts from 1d",
  ["dismiss r101 reason="] = "a dismissal needs a reason",
  ["confirm"] = "there is no finding here",
}) do
  vim.cmd("Docket " .. words)
  user.is_told(complaint)
end
assert(user.finding("r101").judged_by == "rules")

-- Away from its line, a finding is decided only once it is picked.
vim.cmd.edit("src/queue.rs")
vim.fn.cursor(3, 1)
user.choose("10: ")
vim.cmd("Docket snooze days=2 reason=After the release")
user.is_told("r101 is snoozed until ")
assert(judgment("r101").reason == "After the release")
vim.fn.cursor(10, 1)
user.choose()
vim.cmd("Docket reopen")
user.is_told("r101 is reopened.")

vim.cmd("Docket list")
user.sees("(r101, #1)")
vim.cmd("Docket confirm")
user.sees("(r101, #1, confirmed by ")

local function press_in_window(key)
  vim.cmd("Docket show " .. link)
  user.sees("Conversation")
  user.press(key)
end
user.answer("Capped", nil)
press_in_window("x")
press_in_window("r")
user.is_told("r101 is reopened.")
assert(user.finding("r101").judged_by == "rules")
user.answer("", "")
press_in_window("x")
user.is_told("r101 is done. Commit .docket/decisions/r101.json")
press_in_window("c")
user.is_told("r101 is confirmed.")

press_in_window("")
vim.cmd("Docket dismiss reason=The caller bounds it")
user.is_told("r101 is dismissed.")
assert(vim.bo.filetype ~= "docket" and judgment("r101").reason == "The caller bounds it")
