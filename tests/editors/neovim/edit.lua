local user = require("support")

local guessed = user.finding("r101").suggested_title
user.completes("Docket edit r101 priority=", { "priority=high", "priority=medium", "priority=low" })

vim.cmd.edit("src/queue.rs")
vim.fn.cursor(10, 1)
vim.cmd("Docket edit title=Cap the queue | soon priority=low assignee=@octocat")
user.is_told('r101 is now "Cap the queue | soon", LOW at src/queue.rs:10, for octocat. '
  .. "Commit .docket/edits/r101.json")
vim.cmd("Docket edit r101 at=src/queue.rs:4")
user.is_told("at src/queue.rs:4,")

for words, complaint in pairs({
  ["r101 priority=urgent"] = "`urgent` is no priority. Use one of: high, medium, low.",
  ["r101 owner=me"] = "there is no option owner=me",
  ["r101 r201 priority=low"] = "this takes one id or link",
  ["r101 at=src/queue.rs:400"] = "src/queue.rs ends at line ",
}) do
  vim.cmd("Docket edit " .. words)
  user.is_told(complaint)
end

vim.fn.append(0, "// A new line.")
vim.fn.cursor(15, 1)
vim.cmd("Docket edit r101 at=.")
user.is_told("this file has unsaved changes. Save it first.")
vim.cmd("silent write")

-- From the window, the cursor that counts is the one in the file below it.
vim.cmd("Docket show r101")
user.sees("LOW priority, for octocat")
user.choose("Place")
user.press("e")
user.is_told("at src/queue.rs:14,")

vim.cmd("Docket list")
user.sees("|15| LOW Cap the queue | soon (r101, #1, for octocat)")
vim.cmd("Docket edit r101 at=.")
user.is_told("the cursor is in no file")
user.choose("Priority", "high")
vim.cmd("Docket edit r101")
user.is_told("HIGH at")
user.choose("Assignee")
user.answer("")
vim.cmd("Docket edit r101")
user.is_told("HIGH at src/queue.rs:14. ")
user.choose("Title")
user.answer("Bound it")
vim.cmd("Docket edit r101")
user.is_told('r101 is now "Bound it"')
user.choose("Take back")
vim.cmd("Docket edit r101")
user.is_told(('r101 is now "%s"'):format(guessed))
