local user = require("support")

local function show()
  vim.cmd("Docket show")
  user.sees("▶ The queue has no bound")
  assert(vim.api.nvim_win_get_config(0).relative == "editor")
end

vim.cmd.edit("src/queue.rs")
vim.fn.append(0, "// Not saved.")
vim.fn.cursor(11, 1)
show()
user.sees("follow-up.\n│ �[2J� vim: set tabstop=3:")
user.sees(">   10 │         self.waiting.push_back(upload);")
user.sees(user.finding("r101").evidence[1].text)
assert(vim.bo.tabstop == 8 and not vim.bo.modifiable)

vim.ui.open = function(url)
  vim.notify("Opened " .. url)
end
user.press("o")
user.is_told("Opened https://github.com/acme/widgets/pull/1#discussion_r101")

show()
user.answer(nil)
user.press("d")
show()
assert(user.finding("r101").decision == nil)
user.press("2s")
user.is_told("r101 is snoozed until ")
local ends = user.finding("r101").decision["until"]:sub(1, 10)
assert(ends <= os.date("!%Y-%m-%d", os.time() + 2 * 24 * 60 * 60), ends)

-- A request survives the daemon that it was meant for.
user.docket("daemon", "stop")
vim.cmd("Docket show r101")
user.sees("snoozed until " .. ends)
user.answer("Capped upstream")
user.press("d")
user.is_told("r101 is dismissed. Commit .docket/decisions/r101.json")
assert(user.finding("r101").decision.reason == "Capped upstream")

local slice = "planning/code-reviews/needs-review/reviewed/"
  .. "2026-01-05-code-review-core-slice-01-100% #sure.md"
vim.fn.mkdir(vim.fs.dirname(slice), "p")
local text = "---\nkind: slice\n---\n## Code Review\n### Minor\n##### F01.1 — Name the limit\n"
  .. "- **File:** src/queue.rs:4\n- **Status:** open"
vim.fn.writefile(vim.split(text, "\n"), slice)
vim.cmd("Docket show F01.1")
user.sees("Name the limit")
user.press("o")
assert(vim.fn.expand("%:.") == slice and vim.fn.line(".") == 6, vim.fn.expand("%:."))

vim.cmd("Docket show r999")
user.is_told("no finding has the id r999. ")
