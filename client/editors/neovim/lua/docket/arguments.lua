-- Reads a subcommand's words as ids or links, and options of the form `name=value`.

local M = {}

--- These run on until the next option, so that they need no quotes.
local FREE_TEXT = { reason = true, title = true }

--- `{ ids, options }`, or else nothing and what is wrong. `names` are the options that may appear.
function M.parse(words, names)
  local ids, options, running = {}, {}, nil
  for _, word in ipairs(words) do
    local name, value = word:match("^(%l+)=(.*)")
    if name and vim.list_contains(names, name) then
      options[name], running = value, FREE_TEXT[name] and name
    elseif running then
      options[running] = options[running] .. " " .. word
    elseif name or vim.startswith(word, "-") then
      local hint = names[1] and "Use " .. table.concat(names, "=, ") .. "=." or "Give only ids."
      return nil, { message = "there is no option " .. word, hint = hint }
    else
      table.insert(ids, word)
    end
  end
  return { ids = ids, options = options }
end

return M
