-- `:Docket` and its subcommands.

local arguments = require("docket.arguments")
local cursor = require("docket.cursor")
local decide = require("docket.decide")
local edit = require("docket.edit")
local ui = require("docket.ui")

local M = {}

local COMPLETION_PATIENCE_MS = 1000
local COMPLETIONS = { at = { edit.CURSOR }, commit = { "HEAD" }, priority = edit.PRIORITIES }

--- Unlike a request, completion cannot answer later.
local function ids_in(scope)
  local findings
  cursor.list(scope, { root = ui.root() }, function(_, list)
    findings = list and list.findings or {}
  end)
  vim.wait(COMPLETION_PATIENCE_MS, function()
    return findings ~= nil
  end, 10)
  return vim.tbl_map(function(finding)
    return finding.id
  end, findings or {})
end

local function starting_with(word, choices)
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, word)
  end, choices)
end

--- A subcommand that acts on the findings that it names, or else on the one at the cursor.
--- `how` may have the `scope`, and say that it `takes_one` id or `is_harmless`.
local function on_findings(act, option_names, how)
  how = how or {}
  local scope = how.scope or cursor.OPEN
  local function run(words)
    local given, failure = arguments.parse(words, option_names)
    if not given then
      return ui.fail(failure)
    elseif how.takes_one and given.ids[2] then
      return ui.fail({ message = "this takes one id or link", hint = "Leave out the others." })
    elseif given.ids[1] then
      return act(ui.root(), how.takes_one and given.ids[1] or given.ids, given.options)
    end
    cursor.with_finding(scope, how.is_harmless, function(root, id)
      act(root, how.takes_one and id or { id }, given.options)
    end)
  end
  local function complete(word)
    local choices, name = {}, word:match("^(%l+)=")
    for _, option in ipairs(option_names) do
      for _, value in ipairs(option == name and COMPLETIONS[name] or { "" }) do
        table.insert(choices, option .. "=" .. value)
      end
    end
    return starting_with(word, name and choices or vim.list_extend(ids_in(scope), choices))
  end
  return { run = run, complete = complete }
end

local function snooze(root, ids, options)
  local days = options.days and tonumber(options.days:match("^%d%d?%d?%d?$") or "")
  if options.days and not days then
    return ui.fail({ message = "days= takes a number", hint = "Give one from 1 to 3650." })
  end
  decide.snooze(root, ids, { days = days, reason = options.reason })
end

local subcommands = {
  list = {
    run = function(paths)
      paths = vim.tbl_map(function(path)
        return vim.fs.abspath(path == "%" and vim.api.nvim_buf_get_name(0) or path)
      end, paths)
      require("docket.quickfix").list(ui.root(paths[1]), paths)
    end,
    complete = function(word)
      return vim.fn.getcompletion(word, "file")
    end,
  },
  review = {
    run = function()
      require("docket.review").start(ui.root())
    end,
  },
  show = on_findings(require("docket.thread").show, {}, { takes_one = true, is_harmless = true }),
  done = on_findings(decide.done, { "commit", "reason" }),
  confirm = on_findings(decide.confirm, { "reason" }),
  dismiss = on_findings(decide.dismiss, { "reason" }),
  snooze = on_findings(snooze, { "days", "reason" }),
  reopen = on_findings(decide.reopen, {}, { scope = cursor.DECIDED }),
  edit = on_findings(edit.edit, { "title", "priority", "at", "assignee" }, { takes_one = true }),
}

local function names()
  local all = vim.tbl_keys(subcommands)
  table.sort(all)
  return all
end

function M.run(words)
  local name = words[1] or "list"
  if not subcommands[name] then
    local hint = "Use one of: " .. table.concat(names(), ", ") .. "."
    return ui.fail({ message = "there is no :Docket " .. name, hint = hint })
  end
  subcommands[name].run(vim.list_slice(words, 2))
end

function M.complete(word, line)
  local name = line:match("Docket%s+(%S+)%s")
  if not name then
    return starting_with(word, names())
  end
  local complete = vim.tbl_get(subcommands, name, "complete")
  return complete and complete(word) or {}
end

return M
