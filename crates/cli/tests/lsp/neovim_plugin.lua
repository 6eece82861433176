-- Picks a permutation from the menus, completes in a branch that was grey, and formats.
--# selene: allow(undefined_variable, multiple_statements)
local vim = vim
local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), 'waited in vain for ' .. what)
end

local function is_grey(text)
  local line, column = unpack(vim.fn.searchpos(text, 'nw'))
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, line - 1, column - 1) or {})[1]
  return token ~= nil and token.modifiers.inactive == true
end

vim.cmd.edit('lit.shade')
wait_for('the first permutation', function() return vim.b.hlslc_permutation == 'main spirv !FOG QUALITY=1' end)
wait_for('the grey branch', function() return is_grey('fade =') end)

local answers = { 'FOG: undefined', '1' }
vim.ui.select = function(items, _, on_choice)
  local answer = table.remove(answers, 1)
  on_choice(vim.iter(items):find(function(item) return item.title == answer end))
end
vim.cmd.HlslChoose()
wait_for('the grey to move', function() return is_grey('ambient') and not is_grey('fade =') end)
vim.cmd.HlslChoose('QUALITY=3')
wait_for('the chosen permutation', function() return vim.b.hlslc_permutation == 'main spirv FOG=1 QUALITY=3' end)

local line = vim.fn.search('color = blend', 'w')
vim.fn.append(line, 'color*=fog.de;')
vim.api.nvim_win_set_cursor(0, { line + 1, #'color*=fog.de' })
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
local item = client:request_sync('textDocument/completion', at, 60000, vim.api.nvim_get_current_buf()).result.items[1]
vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), client.offset_encoding)
vim.lsp.buf.format({ timeout_ms = 60000 })
vim.cmd.write()

vim.cmd.HlslAssembly()
vim.cmd.wincmd('l')
assert(vim.fn.search('OpEntryPoint Fragment', 'w') > 0, vim.inspect(vim.fn.getline(1, 9)))
