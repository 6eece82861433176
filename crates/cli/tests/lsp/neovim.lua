-- Uses Neovim's own client as a person would. An error makes Neovim exit with a failure.
--# selene: allow(undefined_variable, multiple_statements)
local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), 'waited in vain for ' .. what)
end

vim.cmd.edit('main.hlsl')
local main = vim.api.nvim_get_current_buf()
wait_for('a diagnostic', function() return #vim.diagnostic.get(main) == 1 end)
local problem = vim.diagnostic.get(main)[1]
local blamed = vim.api.nvim_buf_get_text(main, problem.lnum, problem.col, problem.end_lnum, problem.end_col, {})[1]
assert(blamed == 'oops', blamed)

vim.api.nvim_buf_set_text(main, problem.lnum, problem.col, problem.lnum, problem.end_col, { 'l.co' })
vim.api.nvim_win_set_cursor(0, { problem.lnum + 1, problem.col + 4 })
local client = vim.lsp.get_clients({ bufnr = main })[1]
local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
local item = client:request_sync('textDocument/completion', at, 60000, main).result.items[1]
vim.lsp.util.apply_text_edits({ item.textEdit }, main, client.offset_encoding)
wait_for('the diagnostic to go', function()
  return not vim.iter(vim.diagnostic.get(main)):any(function(it) return it.severity == vim.diagnostic.severity.ERROR end)
end)

vim.fn.search('range', 'w')
vim.lsp.buf.definition()
wait_for('the definition', function() return vim.fs.basename(vim.api.nvim_buf_get_name(0)) == 'light.hlsli' end)
assert(vim.fn.expand('<cword>') == 'range', 'the cursor is not on the field')

wait_for('the header to be attached', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.lsp.buf.rename('radius')
wait_for('the rename', function() return vim.api.nvim_get_current_line():find('radius') ~= nil end)
vim.cmd.wall()
