// Shows what the chosen permutation compiles to, beside its source, and keeps that up to date.

const vscode = require('vscode');

/** @typedef {{ text: string }} Listing */

const SCHEME = 'hlslc-assembly';
/** How long typing must pause before the shader is compiled again, in milliseconds. */
const PAUSE = 400;

exports.Assembly = class {
  /** @param {import('./permutation').Ask} ask */
  constructor(ask) {
    this.ask = ask;
    /** @type {vscode.EventEmitter<vscode.Uri>} */
    this.changes = new vscode.EventEmitter();
    /** @type {NodeJS.Timeout | undefined} */
    this.timer = undefined;
    this.registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.changes.event,
      provideTextDocumentContent: async (uri) => (await this.listing(vscode.Uri.parse(uri.query)))?.text,
    });
  }

  /**
   * @param {vscode.Uri} source
   * @returns {Promise<Listing | undefined>}
   */
  listing(source) {
    return this.ask('hlslc.assembly', source);
  }

  async show() {
    const source = vscode.window.activeTextEditor?.document.uri;
    if (!source) return;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${source.path}.asm`, query: source.toString() });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  }

  updateSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const { uri } of vscode.workspace.textDocuments) {
        if (uri.scheme === SCHEME) this.changes.fire(uri);
      }
    }, PAUSE);
  }

  dispose() {
    clearTimeout(this.timer);
    this.registration.dispose();
  }
};
