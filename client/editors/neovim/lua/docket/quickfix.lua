-- Open findings in the quickfix list, which then follows their changes.

local rpc = require("docket.rpc")
local ui = require("docket.ui")
local wording = require("docket.wording")

local M = {}

-- The one list that is kept current: `{ id, root, paths, fetches, unsubscribe }`.
local followed

local function item(root, project, finding)
  local path, line = finding.path or finding.original_path, finding.line
  if not path and finding.record then
    path, line = finding.record.file, finding.record.line
  end
  local title = finding.priority .. " " .. finding.suggested_title
  return {
    filename = path and vim.fs.joinpath(root, path),
    -- A pending finding's line is one of another branch.
    lnum = not finding.pending and line or 0,
    valid = path ~= nil,
    text = ui.printable(("%s (%s)"):format(title, wording.remarks(finding))),
    user_data = { docket = { root = project, id = finding.id } },
  }
end

--- The loaded buffers that have unsaved edits, by their files' real paths.
local function edited_buffers()
  local edited = {}
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufloaded = 1, bufmodified = 1 })) do
    edited[vim.uv.fs_realpath(buffer.name) or buffer.name] = buffer.bufnr
  end
  return edited
end

--- Gives the findings with their lines as the user sees them: in a buffer, else in the saved file.
local function fetch(root, paths, done)
  local params = { root = root, paths = paths, working_lines = true }
  rpc.request("findings.list", params, function(failure, list)
    if failure then
      return done(failure)
    end
    local edited, by_id, awaited = edited_buffers(), {}, 1
    local function arrived(_, moved)
      for _, finding in ipairs(moved and moved.findings or {}) do
        (by_id[finding.id] or {}).line = finding.line
      end
      awaited = awaited - 1
      if awaited == 0 then
        done(nil, list)
      end
    end
    for _, finding in ipairs(list.findings) do
      by_id[finding.id] = finding
      local file = finding.path and vim.fs.joinpath(list.root, finding.path)
      if edited[file] then
        local unsaved = ui.text_of(edited[file])
        edited[file], awaited = nil, awaited + 1
        rpc.request("findings.list", { root = root, paths = { file }, unsaved = unsaved }, arrived)
      end
    end
    arrived()
  end)
end

local function content(list, project)
  local items = vim.tbl_map(function(finding)
    return item(list.root, project, finding)
  end, list.findings)
  local title = "docket: " .. ui.counted(#items, "open finding")
  -- A message passes, and an empty list with a warning is no all-clear.
  if #list.warnings > 0 then
    title = title .. ", " .. ui.counted(#list.warnings, "warning")
  end
  for _, warning in ipairs(list.warnings) do
    table.insert(items, { text = "Warning: " .. ui.printable(warning), valid = false })
  end
  return { items = items, title = title, context = { docket = { root = project } } }
end

local function unfollow()
  if followed then
    followed.unsubscribe()
    followed = nil
  end
end

local function refresh(own)
  -- A change may come before the list is first filled.
  if own.id and vim.fn.getqflist({ id = own.id }).id == 0 then
    return own == followed and unfollow()
  end
  own.fetches = own.fetches + 1
  local number = own.fetches
  fetch(own.root, own.paths, function(failure, list)
    if own ~= followed or number ~= own.fetches then
      return
    elseif failure then
      ui.fail(failure)
      return not own.id and unfollow()
    end
    local what = content(list, own.root)
    if own.id then
      what.id = own.id
      what.idx = math.min(vim.fn.getqflist({ id = own.id, idx = 0 }).idx, #what.items)
      return vim.fn.setqflist({}, "r", what)
    end
    vim.fn.setqflist({}, " ", what)
    own.id = vim.fn.getqflist({ id = 0 }).id
    if #what.items > 0 then
      vim.cmd("botright copen")
    else
      ui.tell("No open findings.")
    end
  end)
end

--- Starts a quickfix list of the open findings in these files or folders, or with none, anywhere.
function M.list(root, paths)
  unfollow()
  local own = { root = root, paths = paths, fetches = 0 }
  own.unsubscribe = rpc.subscribe("findings", root, function()
    refresh(own)
  end)
  followed = own
  refresh(own)
end

local function is_in_view()
  return vim.fn.win_gettype() == "quickfix"
end

--- In the quickfix window, the folder that its findings were listed for.
function M.root_in_view()
  local context = is_in_view() and vim.fn.getqflist({ context = 0 }).context
  return type(context) == "table" and vim.tbl_get(context, "docket", "root") or nil
end

--- In the quickfix window, the finding under the cursor as `{ root, id }`.
function M.at_cursor()
  local entry = is_in_view() and vim.fn.getqflist()[vim.fn.line(".")]
  return entry and type(entry.user_data) == "table" and entry.user_data.docket or nil
end

return M
