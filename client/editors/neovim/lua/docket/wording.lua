-- Phrases about a finding, as the command line words them.

local ui = require("docket.ui")

local M = {}

local STATUS = { VALID = "Still to do", RESOLVED = "Done", STALE = "No longer applies" }
local SURENESS = { high = "sure", medium = "fairly sure", low = "unsure" }
local JUDGED = {
  done = "marked done by",
  fixes = "closed by",
  verdict = "verified by the reader",
  not_deferred = "lowered by the reader",
}

function M.short(commit)
  return commit:sub(1, 7)
end

--- "#12", or the gate's run or the sliced review.
function M.origin(finding)
  if finding.record then
    return finding.source .. " " .. finding.record.name
  end
  return finding.pr and "#" .. finding.pr or finding.source
end

function M.silenced(decision)
  return decision["until"] and "snoozed until " .. ui.date(decision["until"]) or "dismissed"
end

function M.decision(decision)
  local when, reason = ui.date(decision.when), decision.reason and ": " .. decision.reason or ""
  return ("%s by %s on %s%s"):format(M.silenced(decision), decision.who, when, reason)
end

--- Who judged it and how, in a few words. Nothing for docket's guess.
local function judged(finding)
  local judgment = finding.judgment
  if not judgment then
    return nil
  end
  local how = judgment.disputed and "disputed by the reader" or JUDGED[judgment.kind]
  local commit = judgment.kind == "fixes" and vim.tbl_get(judgment, "proof", "commit")
  local where = commit and " in " .. M.short(commit) or ""
  return ("%s %s%s"):format(how or judgment.kind .. " by", judgment.who, where)
end

--- What a list says after the title.
function M.remarks(finding)
  local remarks = { finding.id, M.origin(finding) }
  remarks[#remarks + 1] = finding.pending and "not merged yet" or nil
  remarks[#remarks + 1] = finding.assignee and "for " .. finding.assignee
  remarks[#remarks + 1] = judged(finding)
  return table.concat(remarks, ", ")
end

--- Its status, and whose word that is.
function M.verdict(finding)
  local sureness, word = SURENESS[finding.verdict_confidence], judged(finding)
  if finding.decision then
    word = ("with %s confidence"):format(finding.verdict_confidence)
  elseif not word then
    word = "only docket's guess, and it is " .. sureness
  elseif finding.judgment.kind == "verdict" then
    word = word .. ", which is " .. sureness
  elseif finding.judged_by ~= "person" then
    word = "by docket's guess, and " .. word
  end
  return ("%s (%s): %s."):format(STATUS[finding.classification], finding.classification, word)
end

--- What a comment does, if it is one of the two that matter most.
function M.role(message)
  local roles = {}
  roles[#roles + 1] = message.request and "asked for"
  roles[#roles + 1] = message.deferral and "put off"
  return roles[1] and table.concat(roles, " and ") .. " here"
end

function M.edited(finding)
  local place = ui.place(finding.path or finding.original_path, finding.line) or "(no file)"
  local assignee = finding.assignee and ", for " .. finding.assignee or ""
  local title, priority = finding.suggested_title, finding.priority
  return ('%s is now "%s", %s at %s%s.'):format(finding.id, title, priority, place, assignee)
end

return M
