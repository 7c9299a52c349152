-- One finding's case in a floating window, with keys to act on it.

local Float = require("docket.float")
local case = require("docket.case")
local decide = require("docket.decide")
local edit = require("docket.edit")
local rpc = require("docket.rpc")
local ui = require("docket.ui")

local M = {}

local function open_record(root, record)
  vim.cmd.split({ vim.fn.fnameescape(vim.fs.joinpath(root, record.file)) })
  vim.fn.cursor(record.line or 1, 1)
end

local function open_link(finding)
  -- A snapshot may give any link, and the system would run some.
  if not (finding.url or ""):match("^https?://") then
    return ui.tell(finding.id .. " has no web link.")
  end
  local _, cause = vim.ui.open(finding.url)
  if cause then
    ui.tell(("The thread of %s: %s"):format(finding.id, finding.url))
  end
end

local function open(root, detail)
  local finding, ids, float = detail.finding, { detail.finding.id }, nil
  local function closing(action, first, second)
    return function()
      -- Before the window goes, and the count with it.
      local options = { days = vim.v.count > 0 and vim.v.count or nil }
      float:close()
      action(first, second, options)
    end
  end
  -- A gate's or a slice's finding changes only through its file.
  float = Float.open(finding.record and {
    { "o", "open record", closing(open_record, detail.root, finding.record) },
  } or {
    { "o", "open", closing(open_link, finding) },
    { "x", "done", closing(decide.ask_how_done, root, ids) },
    { "c", "confirm", closing(decide.confirm, root, ids) },
    { "e", "edit", closing(edit.ask, root, finding) },
    { "d", "dismiss", closing(decide.dismiss, root, ids) },
    { "s", "snooze", closing(decide.snooze, root, ids) },
    { "r", "reopen", closing(decide.reopen, root, ids) },
  })
  vim.b[float.buffer].docket_finding = { root = root, id = finding.id }
  float:show(finding.id, case.describe(detail))
end

function M.show(root, id)
  rpc.request("findings.show", { root = root, id = id }, ui.on_success(function(detail)
    open(root, detail)
    ui.warn(detail.warnings)
  end))
end

return M
