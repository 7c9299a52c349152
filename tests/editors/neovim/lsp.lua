local user = require("support")

local function marks()
  return vim.tbl_map(function(it)
    return ("%s %s:%d"):format(it.source, it.code, it.lnum + 1)
  end, vim.diagnostic.get(0))
end

vim.lsp.enable("docket")
vim.cmd.edit("src/queue.rs")
user.eventually({ "docket r101:10" }, marks)

vim.fn.append(0, { "// Not", "// saved." })
vim.api.nvim_buf_set_text(0, 11, 39, 11, 39, { " // 🦀" })
vim.api.nvim_buf_set_text(0, 11, 47, 11, 47, { "é" })
user.eventually({ 11, #vim.fn.getline(12) }, function()
  local diagnostic = vim.diagnostic.get(0)[1]
  return { diagnostic.lnum, diagnostic.end_col }
end)

vim.fn.cursor(12, 12)
vim.lsp.buf.hover()
user.eventually(2, function()
  return #vim.api.nvim_list_wins()
end)
vim.cmd.wincmd("w")
user.sees("> The queue has no bound")
user.sees("Fixes r101")
vim.cmd.close()

local function act(...)
  user.choose(...)
  vim.lsp.buf.code_action()
end
vim.ui.open = function(url)
  vim.notify("Opened " .. url)
  return vim.system({ "true" })
end
act("Open the thread")
user.is_told("Opened https://github.com/acme/widgets/pull/1#discussion_r101")
act("Confirm")
user.eventually("person", function()
  return user.finding("r101").judged_by
end)
act("Mark r101 as done")
user.eventually({}, marks)
user.docket("reopen", "r101")
user.eventually({ "docket r101:12" }, marks)
act("Snooze")
user.eventually({}, marks)
user.docket("daemon", "stop")
user.docket("reopen", "r101")
user.eventually({ "docket r101:12" }, marks)
user.answer("Capped upstream")
act("Dismiss")
user.eventually({}, marks)
assert(user.finding("r101").decision.reason == "Capped upstream")

-- A new file outside the project is served by the same server.
vim.fn.mkdir("../skills/tidy", "p")
vim.cmd("hide edit ../skills/tidy/SKILL.md")
vim.fn.setline(1, { "---", "name: tidy", "---", "Sort the imports." })
user.eventually({ "docket description-missing:1" }, marks)
assert(#vim.lsp.get_clients() == 1)
