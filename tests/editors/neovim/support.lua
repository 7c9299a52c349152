-- Loads the plugin as a user would, and plays that user.

local M = {}

vim.opt.runtimepath:append(vim.env.DOCKET_PLUGIN)
vim.cmd.runtime("plugin/docket.lua")

local told = {}
vim.notify = function(text)
  table.insert(told, text)
end

--- Waits until `read` gives the expected value, or if `matches` is given, one that passes it.
function M.eventually(expected, read, matches)
  local actual
  -- Less than the daemon's own poll, so that only the watcher can pass a test.
  local holds = vim.wait(25000, function()
    actual = read()
    return (matches or vim.deep_equal)(actual, expected)
  end, 10)
  local report = { expected = expected, actual = actual, told = told }
  assert(holds, vim.inspect(report))
  assert(vim.v.errmsg == "", vim.v.errmsg)
end

local function has(text, part)
  return text:find(part, 1, true) ~= nil
end

--- Waits until the current window shows this.
function M.sees(part)
  M.eventually(part, function()
    return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
  end, has)
end

function M.is_told(part)
  M.eventually(part, function()
    return table.concat(told, "\n")
  end, has)
  told = {}
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

--- What the user types at the next prompts, in turn. Nothing cancels one.
function M.answer(...)
  local texts = { ... }
  vim.ui.input = function(_, done)
    done(table.remove(texts, 1))
  end
end

--- How the items start that the user picks from the next lists, in turn. Nothing cancels one.
function M.choose(...)
  local starts = { ... }
  vim.ui.select = function(items, options, done)
    local start = table.remove(starts, 1)
    done(start and assert(vim.iter(items):find(function(item)
      return vim.startswith((options.format_item or tostring)(item), start)
    end), start))
  end
end

--- The document that a command prints with `--json`.
function M.docket(...)
  local run = vim.system({ "docket", "--json", ... }):wait()
  assert(run.code == 0, run.stderr)
  return vim.json.decode(run.stdout, { luanil = { object = true } })
end

function M.finding(id)
  return M.docket("show", id).finding
end

function M.completes(line, expected)
  M.eventually(expected, function()
    return vim.fn.getcompletion(line, "cmdline")
  end)
end

return M
