-- Lays out one finding: what was said, what became of the code, and last what is made of that.
-- A bar stands before every quoted line, so that none can pass itself off as docket's own words.

local ui = require("docket.ui")
local wording = require("docket.wording")

local MARKED = "DocketMarked"
local DIFF_GROUPS = { ["+"] = "Added", ["-"] = "Removed", ["@"] = "Comment" }

vim.api.nvim_set_hl(0, MARKED, { bold = true, underline = true, default = true })

local Page = {}
Page.__index = Page

function Page:line(...)
  table.insert(self.lines, { ... })
end

function Page:heading(text, note, note_group)
  self:line()
  self:line({ text, "Title" }, { note and "  " .. note or "", note_group })
end

--- Cuts `body` into stretches, of which the request and the deferral are marked.
local function stretches(body, message)
  local ranges = {}
  for _, sentence in pairs({ message.request, message.deferral }) do
    local first, last = body:find(vim.trim(sentence), 1, true)
    ranges[#ranges + 1] = first and { first, last }
  end
  table.sort(ranges, function(one, other)
    return one[1] < other[1]
  end)
  local parts, done = {}, 0
  for _, range in ipairs(ranges) do
    table.insert(parts, { body:sub(done + 1, range[1] - 1) })
    table.insert(parts, { body:sub(math.max(done + 1, range[1]), range[2]), MARKED })
    done = math.max(done, range[2])
  end
  table.insert(parts, { body:sub(done + 1) })
  return parts
end

function Page:message(message, finding)
  local speaker = message.author or finding.record and "reviewer" or "(deleted account)"
  local role = wording.role(message)
  self:line({ speaker, "Identifier" }, { ", " .. ui.date(message.created_at), "Comment" },
    { role and "  " .. role or "", "Special" })
  for number, stretch in ipairs(stretches(vim.trim(message.body), message)) do
    for row, text in ipairs(vim.split(stretch[1], "\r?\n")) do
      if number == 1 or row > 1 then
        self:line({ "│ ", "Comment" })
      end
      local line = self.lines[#self.lines]
      table.insert(line, { text, stretch[2] })
      if stretch[2] and text ~= "" then
        line[1] = { "▶ ", "Special" }
      end
    end
  end
end

function Page:code(heading, code)
  if not code then
    return
  end
  self:heading(heading, code.path, "Directory")
  for offset, text in ipairs(code.lines) do
    local number = code.first_line + offset - 1
    local is_focus = number == code.focus_line
    self:line({ ("%s%5d │ "):format(is_focus and ">" or " ", number), "LineNr" },
      { text, is_focus and "Special" or nil })
  end
end

function Page:facts(heading, facts)
  if #facts > 0 then
    self:heading(heading)
  end
  for _, fact in ipairs(facts) do
    self:line({ "- " .. fact.text })
  end
end

function Page:leads(leads)
  if #leads > 0 then
    self:heading("Leads", "later commits that may have done it", "Comment")
  end
  for _, lead in ipairs(leads) do
    local pull = lead.pr and ("#%d, "):format(lead.pr) or ""
    self:line({ wording.short(lead.commit), "Identifier" }, { " " .. lead.subject })
    self:line({ ("  %s%s: %s"):format(pull, ui.date(lead.date), lead.why), "Comment" })
    for _, hunk in ipairs(lead.hunks) do
      self:line({ "  " .. hunk.path, "Directory" })
      for text in vim.gsplit(hunk.diff, "\r?\n", { trimempty = true }) do
        self:line({ "  │ ", "Comment" }, { text, DIFF_GROUPS[text:sub(1, 1)] })
      end
    end
  end
end

function Page:judgment(finding)
  self:heading("Verdict")
  self:line({ wording.verdict(finding) })
  if finding.decision then
    self:line({ "It was " .. wording.decision(finding.decision) })
  end
  if finding.classification == "VALID" then
    self:line({ "Put " }, { "Fixes " .. finding.id, "Special" },
      { " in a commit message to close it." })
  end
end

local M = {}

--- The lines for `Float:show`, from the answer to `findings.show`.
function M.describe(detail)
  local page, finding, details = setmetatable({ lines = {} }, Page), detail.finding, detail.details
  local state = finding.decision and wording.silenced(finding.decision) or finding.classification
  local assignee = finding.assignee and ", for " .. finding.assignee or ""
  page:line({ finding.suggested_title, "Title" })
  page:line({ ("%s, %s priority%s"):format(state, finding.priority, assignee), "Special" },
    { ("  %s %s"):format(wording.origin(finding), details.pull_title or "") })
  local link = finding.record and ui.place(finding.record.file, finding.record.line) or finding.url
  if link then
    page:line({ link, "Directory" })
  end

  page:heading("Conversation")
  for _, message in ipairs(details.conversation) do
    page:message(message, finding)
  end
  page:code("As reviewed", details.code_then)
  page:code("Now", details.code_now)
  page:facts("Names", details.names)
  page:facts("Notes in the code", details.notes)
  page:leads(detail.leads)
  page:facts("Evidence", finding.evidence)
  if not finding.record then
    page:judgment(finding)
  end
  return page.lines
end

return M
