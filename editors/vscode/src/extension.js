// Starts `hlslc lsp`, gives it the files that manifests list, and fades the code that it says is inactive.

const fs = require('node:fs');
const path = require('node:path');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { Assembly } = require('./assembly');
const { Permutation } = require('./permutation');

/** @type {LanguageClient | undefined} */
let client;
/** @type {WeakMap<vscode.TextDocument, vscode.Range[]>} The inactive lines of each document. */
const inactive = new WeakMap();
const faded = vscode.window.createTextEditorDecorationType({ opacity: '0.45' });

/** @type {import('./permutation').Ask} */
async function ask(command, uri, ...more) {
  if (!client?.isRunning()) return undefined;
  const parameters = { command, arguments: [client.code2ProtocolConverter.asUri(uri), ...more] };
  return (await client.sendRequest('workspace/executeCommand', parameters)) ?? undefined;
}

const permutation = new Permutation(ask);
const assembly = new Assembly(ask);

/**
 * A file that a manifest lists is HLSL, whatever its extension says.
 * @param {vscode.TextDocument} document
 */
async function claim(document) {
  if (document.languageId !== 'hlsl' && document.uri.scheme === 'file' && (await ask('hlslc.isListed', document.uri))) {
    await vscode.languages.setTextDocumentLanguage(document, 'hlsl');
  }
}

/** The setting's, or else the one that the package carries, or else the one on PATH. */
function program() {
  const carried = path.join(__dirname, process.platform === 'win32' ? 'hlslc.exe' : 'hlslc');
  return vscode.workspace.getConfiguration('hlslc').get('path', '') || (fs.existsSync(carried) ? carried : 'hlslc');
}

function fade() {
  for (const editor of vscode.window.visibleTextEditors) {
    editor.setDecorations(faded, inactive.get(editor.document) ?? []);
  }
}

/**
 * Takes the inactive lines out of the tokens, so that they keep the grammar's colours and do not pass for comments.
 * @type {import('vscode-languageclient').Middleware['provideDocumentSemanticTokens']}
 */
const provideDocumentSemanticTokens = async (document, cancellation, next) => {
  const tokens = await next(document, cancellation);
  const legend = client?.initializeResult?.capabilities.semanticTokensProvider?.legend;
  if (!tokens || !legend) return tokens;
  const bit = 1 << legend.tokenModifiers.indexOf('inactive');
  const kept = new vscode.SemanticTokensBuilder();
  const ranges = [];
  let [line, column] = [0, 0];
  for (let at = 0; at < tokens.data.length; at += 5) {
    const [down, across, length, type, modifiers] = tokens.data.subarray(at, at + 5);
    [line, column] = [line + down, down ? across : column + across];
    if (modifiers & bit) ranges.push(new vscode.Range(line, column, line, column + length));
    else kept.push(line, column, length, type, modifiers);
  }
  inactive.set(document, ranges);
  fade();
  // The server has the tokens asked for again after whatever changes how a file is compiled.
  permutation.update();
  assembly.updateSoon();
  return kept.build();
};

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function start() {
  await stop();
  const settings = vscode.workspace.getConfiguration('hlslc');
  const command = program();
  client = new LanguageClient('hlslc', 'hlslc', { command, args: ['lsp'] }, {
    documentSelector: [
      { scheme: 'file', language: 'hlsl' },
      { scheme: 'untitled', language: 'hlsl' },
      { scheme: 'file', pattern: '**/hlslc.toml' },
    ],
    initializationOptions: settings,
    synchronize: { configurationSection: 'hlslc' },
    middleware: { provideDocumentSemanticTokens },
  });
  try {
    await client.start();
    vscode.workspace.textDocuments.forEach(claim);
    permutation.update();
  } catch {
    const choice = await vscode.window.showErrorMessage(`Cannot run '${command}'. Put hlslc on PATH, or say where it is.`, 'Set the path');
    if (choice) vscode.commands.executeCommand('workbench.action.openSettings', 'hlslc.path');
  }
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    faded,
    permutation,
    assembly,
    vscode.commands.registerCommand('hlslc.restart', start),
    vscode.commands.registerCommand('hlslc.selectPermutation', () => permutation.select()),
    vscode.commands.registerCommand('hlslc.showAssembly', () => assembly.show()),
    vscode.window.onDidChangeActiveTextEditor(() => permutation.update()),
    vscode.workspace.onDidOpenTextDocument(claim),
    vscode.workspace.onDidSaveTextDocument(() => vscode.workspace.textDocuments.forEach(claim)),
    vscode.window.onDidChangeVisibleTextEditors(fade),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('hlslc.path') && start()),
  );
  start();
};

exports.deactivate = stop;
