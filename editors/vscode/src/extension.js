// Starts `hlslc lsp`, and fades the code that it says is inactive.

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

/** @type {LanguageClient | undefined} */
let client;
/** @type {WeakMap<vscode.TextDocument, vscode.Range[]>} The inactive lines of each document. */
const inactive = new WeakMap();
const faded = vscode.window.createTextEditorDecorationType({ opacity: '0.45' });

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
  return kept.build();
};

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function start() {
  await stop();
  const settings = vscode.workspace.getConfiguration('hlslc');
  const command = settings.get('path', 'hlslc');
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
  } catch {
    const choice = await vscode.window.showErrorMessage(`Cannot run '${command}'. Put hlslc on PATH, or say where it is.`, 'Set the path');
    if (choice) vscode.commands.executeCommand('workbench.action.openSettings', 'hlslc.path');
  }
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    faded,
    vscode.commands.registerCommand('hlslc.restart', start),
    vscode.window.onDidChangeVisibleTextEditors(fade),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('hlslc.path') && start()),
  );
  start();
};

exports.deactivate = stop;
