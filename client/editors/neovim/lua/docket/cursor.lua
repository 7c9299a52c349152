-- Finds the finding that a command without an id means.

local rpc = require("docket.rpc")
local ui = require("docket.ui")
local wording = require("docket.wording")

local M = {}

local REOPENED_KINDS = { "done", "confirmed", "dismissed", "snoozed" }

--- Which findings a command applies to.
---@class docket.Scope
---@field noun string
---@field all? boolean Whether the daemon is to list closed ones too.
---@field admits? fun(finding: table): boolean

---@type docket.Scope
M.OPEN = { noun = "open findings" }

---@type docket.Scope
M.DECIDED = {
  noun = "decisions to take back",
  all = true,
  admits = function(finding)
    return finding.judgment ~= nil and vim.list_contains(REOPENED_KINDS, finding.judgment.kind)
  end,
}

--- Gives the findings in scope and the warnings. `params` are those of `findings.list`.
function M.list(scope, params, done)
  params.all = scope.all
  rpc.request("findings.list", params, function(failure, list)
    if list and scope.admits then
      list.findings = vim.tbl_filter(scope.admits, list.findings)
    end
    done(failure, list)
  end)
end

local function label(finding)
  local title, remarks = finding.suggested_title, wording.remarks(finding)
  return ui.printable(("%d: %s (%s)"):format(finding.line or 1, title, remarks))
end

--- Calls `act(root, id)` for the finding in the thread window, the quickfix entry under the cursor
--- or the finding on this line. Else it offers those of this file. Only an act that `is_harmless`
--- takes the file's one finding without asking.
function M.with_finding(scope, is_harmless, act)
  local shown = vim.b.docket_finding
  local entry, file = shown or require("docket.quickfix").at_cursor(), ui.file()
  if shown then
    vim.api.nvim_win_close(0, true)
  end
  if entry then
    return act(entry.root, entry.id)
  elseif not file then
    return ui.fail({ message = "there is no finding here", hint = "Give its id or link." })
  end
  local root, cursor = ui.root(), vim.fn.line(".")
  local params = { root = root, paths = { file }, unsaved = ui.text_of(0) }
  M.list(scope, params, ui.on_success(function(list)
    local here = vim.tbl_filter(function(finding)
      return not finding.pending and (finding.line or 1) == cursor
    end, list.findings)
    local choices = #here > 0 and here or list.findings
    if #choices == 0 then
      ui.tell(("No %s in this file."):format(scope.noun))
      return ui.warn(list.warnings)
    elseif #choices == 1 and (is_harmless or #here == 1) then
      return act(root, choices[1].id)
    end
    vim.ui.select(choices, { prompt = "Finding", format_item = label }, function(finding)
      return finding and act(root, finding.id)
    end)
  end))
end

return M
