-- What a user does in Neovim. check-neovim.mjs runs this after the manual's configuration.
local function await(what, condition)
  assert(vim.wait(60000, condition, 20), "never happened: " .. what)
  print("ok: " .. what .. "\n")
end

local function shows(verdict)
  return function()
    return vim.api.nvim_eval_statusline(vim.o.statusline, {}).str:find(" " .. verdict, 1, true) ~= nil
  end
end

local function open(name, lines)
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
end

open("cell.vpr", {
  "field f: Int",
  "predicate cell(x: Ref) { acc(x.f) }",
  "method clear(x: Ref)",
  "  requires cell(x)",
  "  ensures cell(x)",
  "{",
  "  /* é😀 */ x.f := 0",
  "}",
})
await("the status line says failed", shows("failed"))
local failure = vim.diagnostic.get(0)[1]
assert(failure.code == "assignment.failed:insufficient.permission", failure.message)
assert(vim.fn.getline(failure.lnum + 1):sub(failure.col + 1, failure.end_col) == "x.f", vim.inspect(failure))

vim.api.nvim_win_set_cursor(0, { 5, 11 })
vim.cmd.normal("K")
await("a hover opens", function()
  local window = vim.b.lsp_floating_preview
  return window ~= nil and table.concat(vim.fn.getbufline(vim.api.nvim_win_get_buf(window), 1, "$")):find("cell") ~= nil
end)

vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item)
    return item.action.title:find("clear") ~= nil
  end))
end
vim.api.nvim_win_set_cursor(0, { failure.lnum + 1, failure.col })
vim.cmd.normal("gra")
await("a quick fix unfolds the predicate", function()
  return vim.fn.search("unfold cell(x)", "nw") > 0
end)
assert(not shows("failed")(), "the verdict of an older text is shown")
vim.cmd.write()
await("the saved file is verified", shows("verified"))
assert(#vim.diagnostic.get(0) == 0)

open("wrong.pvl", { "void m(int n) { assert n > 0; }" })
await("a PVL file fails", shows("failed"))
open("right.qfis", { "routine same (n): (m)", "do m := n", "ensure m = n", "end" })
await("a qfis file is verified", shows("verified"))
