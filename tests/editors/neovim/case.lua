local user = require("support")

local function show(id)
  vim.cmd("Docket show " .. id)
  user.sees(user.finding(id).url)
  return vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

local function highlighted(group)
  local texts = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    local row, column, details = unpack(mark, 2)
    if details.hl_group == group then
      table.insert(texts, vim.fn.getline(row + 1):sub(column + 1, details.end_col))
    end
  end
  return texts
end

local function headings()
  return vim.list_slice(highlighted("Title"), 2)
end

assert(vim.system({ "docket", "demo", "../sample" }):wait().code == 0)
vim.fn.chdir("../sample")

local lines = show("r1430")
user.eventually({ "Conversation", "As reviewed", "Now", "Leads", "Evidence", "Verdict" }, headings)
user.eventually({
  "We should refuse a plain HTTP endpoint, or uploads travel in the clear.",
  "Let's handle that in a follow-up.",
}, function()
  return highlighted("DocketMarked")
end)
user.sees("put off here\n▶ Agreed. Let's handle")
user.sees(" Check the endpoint at start-up")
assert(vim.list_contains(highlighted("Added"), "+def check(settings):"))
user.sees("Still to do (VALID): only docket's guess")
assert(lines[#lines] == "Put Fixes r1430 in a commit message to close it.")
user.press("q")

show("r1910")
user.sees("Names\n- " .. user.docket("show", "r1910").details.names[1].text)
user.press("q")

user.docket("verify", "record", "reviews/answers.json")
lines = show("r1430")
assert(lines[#lines] == "Done (RESOLVED): verified by the reader sample, which is sure.")
user.press("q")
vim.cmd("Docket reopen r1430")
user.is_told("It is still off the list: `:Docket confirm r1430` brings it back.")

vim.cmd("Docket list")
user.sees("Cap the upload queue (r1110, #11, verified by the reader sample)")
assert(vim.system({ "git", "merge", "--ff-only", "cap-the-queue" }):wait().code == 0)
show("r1110")
local commit = user.finding("r1110").judgment.proof.commit
user.sees("Done (RESOLVED): closed by ")
user.sees((" in %s."):format(commit:sub(1, 7)))
