-- A floating window of plain text. It has no syntax, so other people's text stays text.

local ui = require("docket.ui")

local namespace = vim.api.nvim_create_namespace("docket")
local WIDTH = 100

---@class docket.Float
local Float = {}
Float.__index = Float

--- Opens a window and enters it. `keys` lists `{ key, label, action }`; `q` and Escape close it.
function Float.open(keys)
  local self = setmetatable({ buffer = vim.api.nvim_create_buf(false, true) }, Float)
  local function close()
    self:close()
  end
  local legend = {}
  for _, key in ipairs(vim.list_extend(vim.list_slice(keys), { { "q", "close", close } })) do
    vim.keymap.set("n", key[1], key[3], { buffer = self.buffer, nowait = true, desc = key[2] })
    vim.list_extend(legend, { { " " .. key[1], "Special" }, { " " .. key[2] .. " " } })
  end
  vim.keymap.set("n", "<Esc>", close, { buffer = self.buffer, desc = "close" })

  local config = { relative = "editor", row = 0, col = 0, width = 1, height = 1, style = "minimal" }
  config.border = vim.list_contains({ "", "none" }, vim.o.winborder) and "rounded" or nil
  config.footer, config.footer_pos = legend, "center"
  self.window = vim.api.nvim_open_win(self.buffer, true, config)

  local buffer, window = vim.bo[self.buffer], vim.wo[self.window][0]
  buffer.bufhidden, buffer.modeline, buffer.filetype = "wipe", false, "docket"
  window.wrap, window.linebreak, window.breakindent = true, true, true
  window.breakindentopt, window.winfixbuf = "shift:2", true
  return self
end

function Float:is_open()
  return vim.api.nvim_win_is_valid(self.window)
end

function Float:close()
  if self:is_open() then
    vim.api.nvim_win_close(self.window, true)
  end
end

--- Replaces the content. Each line is a list of `{ text, highlight group }`.
function Float:show(title, lines)
  local texts, highlights = {}, {}
  for row, chunks in ipairs(lines) do
    texts[row] = ""
    for _, chunk in ipairs(chunks) do
      local start = #texts[row]
      texts[row] = texts[row] .. ui.printable(chunk[1])
      table.insert(highlights, { row - 1, start, { end_col = #texts[row], hl_group = chunk[2] } })
    end
  end
  vim.bo[self.buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(self.buffer, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(self.buffer, 0, -1, false, texts)
  vim.bo[self.buffer].modifiable = false
  for _, highlight in ipairs(highlights) do
    vim.api.nvim_buf_set_extmark(self.buffer, namespace, unpack(highlight))
  end

  -- The width comes first, as the height depends on where lines wrap.
  local width = math.max(1, math.min(WIDTH, vim.o.columns - 4))
  vim.api.nvim_win_set_width(self.window, width)
  local needed = vim.api.nvim_win_text_height(self.window, {}).all
  local height = math.max(1, math.min(needed, vim.o.lines - 6))
  vim.api.nvim_win_set_config(self.window, {
    relative = "editor",
    row = math.max(0, math.floor((vim.o.lines - height) / 2) - 2),
    col = math.floor((vim.o.columns - width) / 2) - 1,
    height = height,
    title = " " .. ui.printable(title) .. " ",
  })
  vim.api.nvim_win_set_cursor(self.window, { 1, 0 })
end

return Float
