// Shows in the status bar how the current file is compiled, and lets the user change that.

const vscode = require('vscode');

/**
 * @typedef {{ name: string, value: string, values: string[] }} Choice
 * @typedef {{ summary: string, choices: Choice[] }} Choices
 * @typedef {<T>(command: string, uri: vscode.Uri, ...more: string[]) => Promise<T | undefined>} Ask
 */

exports.Permutation = class {
  /** @param {Ask} ask Runs one of the server's commands. */
  constructor(ask) {
    this.ask = ask;
    this.item = vscode.window.createStatusBarItem('hlslc.permutation', vscode.StatusBarAlignment.Right, 101);
    this.item.name = 'HLSL Permutation';
    this.item.tooltip = 'Choose the permutation, target or including shader';
    this.item.command = 'hlslc.selectPermutation';
  }

  /** @returns {Promise<Choices | undefined>} */
  async choices() {
    const document = vscode.window.activeTextEditor?.document;
    return document?.languageId === 'hlsl' ? this.ask('hlslc.choices', document.uri) : undefined;
  }

  async update() {
    const editor = vscode.window.activeTextEditor;
    const found = await this.choices();
    if (editor !== vscode.window.activeTextEditor) return;
    this.item.text = `$(layers) ${found?.summary}`;
    if (found) this.item.show();
    else this.item.hide();
  }

  /** The menu comes back after each change, until the user closes it. */
  async select() {
    const uri = vscode.window.activeTextEditor?.document.uri;
    let found = await this.choices();
    if (found?.choices.length === 0) vscode.window.showInformationMessage('This file is compiled in only one way.');
    while (uri && found?.choices.length) {
      const items = found.choices.map((choice) => ({ label: choice.name, description: choice.value, choice }));
      const picked = await vscode.window.showQuickPick(items, { title: found.summary, placeHolder: 'What to change' });
      if (!picked) return;
      const { name, value, values } = picked.choice;
      // Of two values, the user wants the other.
      const wanted = values.length === 2
        ? values.find((other) => other !== value)
        : await vscode.window.showQuickPick(values, { title: name, placeHolder: `It is ${value} now` });
      if (wanted === undefined) return;
      found = await this.ask('hlslc.choose', uri, name, wanted);
      await this.update();
    }
  }

  dispose() {
    this.item.dispose();
  }
};
