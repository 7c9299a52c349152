-- With no `filetypes`, as a review may be about any file.
---@type vim.lsp.Config
return {
  cmd = { require("docket.rpc").program(), "lsp" },
  root_markers = { ".git" },
  -- One server follows any number of projects.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  commands = {
    -- The server can offer only a few fixed reasons.
    ["docket.dismiss"] = function(command)
      local finding = command.arguments[1]
      require("docket.decide").dismiss(finding.root, { finding.id }, {})
    end,
  },
}
