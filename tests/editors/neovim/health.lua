local user = require("support")

vim.g.docket_program = "no-such-docket"
vim.cmd("Docket")
user.is_told("cannot run no-such-docket. Put docket on PATH")
vim.cmd("silent checkhealth docket")
user.sees("ERROR cannot run no-such-docket")
vim.cmd.bwipeout()

vim.g.docket_program = nil
vim.cmd("silent checkhealth docket")
user.sees("answers at " .. user.docket("daemon", "status").socket)
user.sees("The language server is not enabled")
local unindexed = user.docket("list").warnings[1]
user.sees(unindexed)
vim.cmd.bwipeout()

vim.cmd("Docket list")
user.sees("Warning: " .. unindexed)

vim.cmd("Docket lsit")
user.is_told("Use one of: confirm, dismiss, done, edit, list, reopen, review, show, snooze.")
user.completes("Docket re", { "reopen", "review" })

-- From a copy, so that no tags are written into the sources.
vim.fn.mkdir("../help/doc", "p")
assert(vim.uv.fs_copyfile(vim.env.DOCKET_PLUGIN .. "/doc/docket.txt", "../help/doc/docket.txt"))
vim.opt.runtimepath:append(vim.fs.abspath("../help"))
vim.cmd.helptags("../help/doc")
for _, name in ipairs(vim.fn.getcompletion("Docket ", "cmdline")) do
  vim.cmd.help(":Docket-" .. name)
  assert(vim.fn.getline("."):find(":Docket-" .. name, 1, true))
end
