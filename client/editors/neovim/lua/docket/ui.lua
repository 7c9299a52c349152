-- Messages, and what the user is looking at.

local M = {}

--- One line, without control characters or those that reorder what is around them.
function M.printable(text)
  text = text:gsub("[\r\n]+", " "):gsub("[%z\1-\8\11-\31\127]", "�"):gsub("\194[\128-\159]", "�")
  return (text:gsub("\226\128[\170-\174]", "�"):gsub("\226\129[\166-\169]", "�"))
end

function M.counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

--- `path:line`, or as much of that as is known.
function M.place(path, line)
  return path and line and ("%s:%d"):format(path, line) or path
end

function M.date(time)
  return time:sub(1, #"2000-01-01")
end

function M.tell(text, level)
  vim.notify("docket: " .. M.printable(text), level or vim.log.levels.INFO)
end

function M.warn(warnings)
  for _, warning in ipairs(warnings) do
    M.tell(warning, vim.log.levels.WARN)
  end
end

---@param failure docket.Error
function M.fail(failure)
  M.tell(failure.message .. ". " .. (failure.hint or ""), vim.log.levels.ERROR)
end

--- A callback for a request, which tells of a failure and passes on a result.
function M.on_success(done)
  return function(failure, result)
    if failure then
      M.fail(failure)
    else
      done(result)
    end
  end
end

--- The current buffer's file, if it has one.
function M.file()
  local name = vim.api.nvim_buf_get_name(0)
  return vim.bo.buftype == "" and name ~= "" and not name:match("^%a[%w+.-]+://") and name or nil
end

--- A folder of the project that holds `path`, or else the current file or folder.
function M.root(path)
  path = path or M.file()
  if not path then
    local shown = vim.b.docket_finding
    return shown and shown.root or require("docket.quickfix").root_in_view() or vim.fn.getcwd()
  end
  while vim.fn.isdirectory(path) == 0 and path ~= vim.fs.dirname(path) do
    path = vim.fs.dirname(path)
  end
  return path
end

function M.text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n") .. "\n"
end

return M
