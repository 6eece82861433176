-- Sets up hlslc's language server, and adds :HlslChoose, :HlslAssembly and b:hlslc_permutation.
--# selene: allow(undefined_variable, multiple_statements)
local vim = vim

vim.filetype.add({ extension = { hlsl = 'hlsl', hlsli = 'hlsl' } })
vim.lsp.config('hlslc', { cmd = { 'hlslc', 'lsp' }, filetypes = { 'hlsl' }, root_markers = { 'hlslc.toml', '.git' } })
vim.lsp.enable('hlslc')

local TIMEOUT_MS = 10000
local group = vim.api.nvim_create_augroup('hlslc', {})

--- Runs one of the server's commands on the current buffer, and returns its result.
---@param command string
---@param ... string
---@return table?
local function ask(command, ...)
  local buffer = vim.api.nvim_get_current_buf()
  local client = vim.lsp.get_clients({ bufnr = buffer, name = 'hlslc' })[1]
  local parameters = { command = command, arguments = { vim.uri_from_bufnr(buffer), ... } }
  local response = client and client:request_sync('workspace/executeCommand', parameters, TIMEOUT_MS, buffer)
  if response and response.err then vim.notify(response.err.message, vim.log.levels.ERROR) end
  return response and response.result
end

---@param words { fargs: string[] }
local function choose(words)
  local name = table.concat(words.fargs, ' ')
  local choice, value = name:match('^(.-)=(.*)$')
  if choice then ask('hlslc.choose', choice, value) else ask('hlslc.pick') end
end

--- Every NAME=VALUE that starts as `typed` does.
---@param typed string
---@return string[]
local function complete_choice(typed)
  local words = {}
  for _, choice in ipairs((ask('hlslc.choices') or { choices = {} }).choices) do
    for _, value in ipairs(choice.values) do table.insert(words, choice.name .. '=' .. value) end
  end
  return vim.tbl_filter(function(word) return vim.startswith(word, typed) end, words)
end

local function show_assembly()
  local assembly = ask('hlslc.assembly')
  if not assembly then return end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(assembly.text, '\n'))
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].filetype = vim.filetype.match({ filename = assembly.title }) or ''
  vim.api.nvim_open_win(buffer, false, { split = 'right' })
end

vim.api.nvim_create_user_command('HlslChoose', choose, { nargs = '*', complete = complete_choice })
vim.api.nvim_create_user_command('HlslAssembly', show_assembly, {})

-- The server publishes diagnostics after whatever changes how a file is compiled.
vim.api.nvim_create_autocmd('DiagnosticChanged', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_clients({ bufnr = event.buf, name = 'hlslc' })[1]
    if not client then return end
    client:exec_cmd({ title = '', command = 'hlslc.choices', arguments = { vim.uri_from_bufnr(event.buf) } }, {}, function(_, found)
      if found and vim.api.nvim_buf_is_valid(event.buf) then
        vim.b[event.buf].hlslc_permutation = found.summary
        vim.cmd.redrawstatus()
      end
    end)
  end,
})

-- A file that a manifest lists is HLSL, whatever its extension says.
vim.api.nvim_create_autocmd('BufReadPost', {
  group = group,
  callback = function(event)
    local folder = vim.fs.root(event.buf, 'hlslc.toml') or vim.fs.root(vim.fn.getcwd(), 'hlslc.toml')
    if not folder or vim.bo[event.buf].filetype == 'hlsl' or vim.fn.executable('hlslc') == 0 then return end
    local command = { 'hlslc', 'build', folder, '--list', '--only', vim.api.nvim_buf_get_name(event.buf) }
    vim.system(command, { stdout = false }, vim.schedule_wrap(function(result)
      if result.code == 0 and vim.api.nvim_buf_is_valid(event.buf) then vim.bo[event.buf].filetype = 'hlsl' end
    end))
  end,
})
