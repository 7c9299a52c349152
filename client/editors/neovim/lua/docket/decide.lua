-- Records a person's decision about pull requests' findings, or takes it back.
-- Each function takes a folder of the project, ids or links, and options.

local rpc = require("docket.rpc")
local ui = require("docket.ui")
local wording = require("docket.wording")

local M = {}

local SNOOZE_DAYS = 30

--- Tells what became of each finding, and what to commit.
function M.report(decided, outcome)
  local sentences, files = {}, decided.files
  for _, finding in ipairs(decided.findings) do
    table.insert(sentences, outcome(finding, files))
  end
  if files[1] then
    local path = files[2] and vim.fs.dirname(files[1]) or files[1]
    table.insert(sentences, ("Commit %s to share that."):format(vim.fn.fnamemodify(path, ":~:.")))
  end
  ui.tell(table.concat(sentences, " "))
  ui.warn(decided.warnings)
  vim.iter(decided.errors):each(ui.fail)
end

local function decide(root, ids, choice, options, outcome)
  local params = { root = root, id = ids[1], ids = vim.list_slice(ids, 2), choice = choice }
  params.reason, params.commit = options.reason, options.commit ~= "" and options.commit or nil
  rpc.request("findings.decide", params, ui.on_success(function(decided)
    M.report(decided, outcome)
  end))
end

local function is(state)
  return function(finding)
    return ("%s is %s."):format(finding.id, state or wording.silenced(finding.decision))
  end
end

function M.done(root, ids, options)
  decide(root, ids, "done", options, is("done"))
end

function M.ask_how_done(root, ids)
  local prompt = ("How was %s done? (optional) "):format(table.concat(ids, ", "))
  vim.ui.input({ prompt = prompt }, function(reason)
    return reason and vim.ui.input({ prompt = "By which commit? (optional) " }, function(commit)
      return commit and M.done(root, ids, { reason = reason, commit = vim.trim(commit) })
    end)
  end)
end

function M.confirm(root, ids, options)
  decide(root, ids, "confirm", options, is("confirmed"))
end

function M.dismiss(root, ids, options)
  if options.reason then
    return decide(root, ids, "dismiss", options, is())
  end
  vim.ui.input({ prompt = ("Why dismiss %s? "):format(table.concat(ids, ", ")) }, function(reason)
    if reason and vim.trim(reason) ~= "" then
      M.dismiss(root, ids, { reason = reason })
    end
  end)
end

function M.snooze(root, ids, options)
  decide(root, ids, { snooze = { days = options.days or SNOOZE_DAYS } }, options, is())
end

local function reopened(finding, files)
  local ids = vim.list_extend({ finding.id }, finding.aliases)
  local has_changed = vim.iter(files):any(function(file)
    return vim.list_contains(ids, vim.fn.fnamemodify(file, ":t:r"))
  end)
  local outcome = has_changed and "%s is reopened." or "%s had no decision to take back."
  if finding.classification ~= "VALID" or finding.confidence == "low" then
    outcome = outcome .. " It is still off the list: `:Docket confirm %s` brings it back."
  end
  return outcome:format(finding.id, finding.id)
end

function M.reopen(root, ids, options)
  decide(root, ids, "reopen", options, reopened)
end

return M
