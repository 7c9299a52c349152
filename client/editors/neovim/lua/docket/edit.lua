-- Corrects a finding's title, priority, place or assignee.

local decide = require("docket.decide")
local rpc = require("docket.rpc")
local ui = require("docket.ui")
local wording = require("docket.wording")

local M = {}

M.PRIORITIES = { "high", "medium", "low" }
--- As a place, the cursor's file and line.
M.CURSOR = "."

local function cursor_place()
  local file = ui.file()
  if not file then
    return nil, { message = "the cursor is in no file", hint = "Put it where the work belongs." }
  elseif vim.bo.modified then
    -- The daemon counts the lines of the saved file.
    return nil, { message = "this file has unsaved changes", hint = "Save it first." }
  end
  return ui.place(file, vim.fn.line("."))
end

--- The changes as the daemon takes them, or else nothing and what is wrong.
local function resolve(changes)
  local params, failure = vim.deepcopy(changes), nil
  if changes.priority and not vim.list_contains(M.PRIORITIES, changes.priority:lower()) then
    local hint = "Use one of: " .. table.concat(M.PRIORITIES, ", ") .. "."
    return nil, { message = ("`%s` is no priority"):format(changes.priority), hint = hint }
  end
  params.priority = changes.priority and changes.priority:upper()
  if changes.at == M.CURSOR then
    params.at, failure = cursor_place()
  elseif changes.at and changes.at ~= "" then
    params.at = vim.fs.abspath(changes.at)
  end
  return not failure and params or nil, failure
end

--- `changes` has any of `title`, `priority`, `at`, `assignee` and `reset`.
function M.apply(root, id, changes)
  local params, failure = resolve(changes)
  if not params then
    return ui.fail(failure)
  end
  params.root, params.id = root, id
  rpc.request("findings.edit", params, ui.on_success(function(decided)
    decide.report(decided, wording.edited)
  end))
end

--- Asks what to change, and to what.
function M.ask(root, finding)
  local function set(field)
    return function(value)
      return value and M.apply(root, finding.id, { [field] = value })
    end
  end
  local function input(prompt, default, field)
    vim.ui.input({ prompt = prompt, default = default and ui.printable(default) }, set(field))
  end
  local choices = {
    { "Title", input, "Title: ", finding.suggested_title, "title" },
    { "Priority", vim.ui.select, M.PRIORITIES, { prompt = "Priority" }, set("priority") },
    { "Place: move it to the cursor", set("at"), M.CURSOR },
    { "Assignee", input, "GitHub login: ", finding.assignee, "assignee" },
    { "Take back all edits", set("reset"), true },
  }
  local function label(choice)
    return choice[1]
  end
  vim.ui.select(choices, { prompt = "Edit " .. finding.id, format_item = label }, function(choice)
    return choice and choice[2](unpack(choice, 3, 5))
  end)
end

function M.edit(root, id, changes)
  if next(changes) then
    return M.apply(root, id, changes)
  end
  rpc.request("findings.show", { root = root, id = id }, ui.on_success(function(detail)
    M.ask(root, detail.finding)
  end))
end

return M
