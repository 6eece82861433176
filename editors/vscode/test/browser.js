// Uses the packaged extension in real VS Code, as a person would: code-server, in Chromium.
//
// Usage: node test/browser.js PACKAGE SCREENSHOT_FOLDER, with `code-server` and `chromium` on PATH. The package must
// carry the program. Nothing is reached but the loopback interface.

const assert = require('node:assert');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { chromium } = require('playwright-core');

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'telemetry.telemetryLevel': 'off',
  'editor.wordBasedSuggestions': 'off',
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
};

/**
 * @param {string} folder
 * @param {string} extension
 */
function startServer(folder, extension) {
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder };
  fs.mkdirSync(path.join(folder, 'code-server/User'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'code-server/User/settings.json'), JSON.stringify(SETTINGS));
  const own = ['--extensions-dir', path.join(folder, 'extensions')];
  execFileSync('code-server', [...own, '--install-extension', extension], { env, stdio: 'inherit' });
  const flags = ['--bind-addr=127.0.0.1:0', '--auth=none', '--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  // It starts several processes, which a group of their own lets end together.
  return spawn('code-server', [...own, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
}

/** @param {import('node:stream').Readable} log */
async function addressIn(log) {
  for (let text = ''; ; ) {
    text += await once(log, 'data');
    const address = text.match(/listening on (http:\S+)/)?.[1];
    if (address) return address;
  }
}

/**
 * @param {import('playwright-core').Page} page
 * @param {string} project
 * @param {(name: string) => Promise<unknown>} photograph
 */
async function useEditor(page, project, photograph) {
  const status = page.locator('[id$="hlslc.permutation"]');
  const menuItem = (/** @type {string} */ text) => page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
  const line = (/** @type {RegExp} */ text) => page.locator('.view-line', { hasText: text }).first();
  const waitForGrey = (/** @type {RegExp} */ text) => page.waitForFunction((source) => {
    const spans = [...document.querySelectorAll('.view-line span span')];
    return spans.some((span) => new RegExp(source).test(span.textContent ?? '') && getComputedStyle(span).opacity !== '1');
  }, text.source);
  const runCommand = async (/** @type {string} */ title) => {
    await page.keyboard.press('F1');
    await page.keyboard.type(title);
    await menuItem(title).click();
  };

  // Only the manifest says that this file is HLSL.
  await page.locator('.explorer-item', { hasText: 'lit.shade' }).click();
  await status.filter({ hasText: 'main spirv !FOG' }).waitFor();
  await waitForGrey(/fade/);
  await photograph('1-grey');

  await status.click();
  await menuItem('FOG').waitFor();
  await photograph('2-menu');
  await menuItem('FOG').click();
  await status.filter({ hasText: 'FOG=1' }).waitFor();
  await page.locator('.quick-input-title', { hasText: 'FOG=1' }).waitFor();
  await page.keyboard.press('Escape');
  await waitForGrey(/ambient/);

  await line(/color\s=\sblend/).click();
  await page.keyboard.press('End');
  await page.keyboard.press('Enter');
  await page.keyboard.type('color*=fog.de', { delay: 50 });
  await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'density' }).waitFor();
  await photograph('3-completion');
  await page.keyboard.press('Tab');
  await page.keyboard.type(';');

  await runCommand('Format Document');
  await line(/color\s\*=\sfog\.density;/).waitFor();
  await runCommand('HLSL: Show the Assembly');
  await line(/OpEntryPoint\sFragment/).waitFor();
  await line(/offset\s12/).waitFor();
  await photograph('4-formatted');

  await runCommand('File: Save All');
  await page.locator('.tab.dirty').waitFor({ state: 'detached' });
  assert.equal(fs.readFileSync(path.join(project, 'lit.shade'), 'utf8'), fs.readFileSync(path.join(project, 'expected.txt'), 'utf8'));
}

async function main() {
  const [extension, screenshots] = process.argv.slice(2);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hlslc-'));
  const project = path.join(folder, 'project');
  fs.cpSync(path.join(__dirname, '../../sample'), project, { recursive: true });
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
  const server = startServer(folder, extension);
  const page = await browser.newPage({ viewport: { width: 1400, height: 720 } });
  const photograph = (/** @type {string} */ name) => page.screenshot({ path: path.join(screenshots, `${name}.png`) });
  page.setDefaultTimeout(120_000);
  try {
    await page.goto(`${await addressIn(server.stdout)}?folder=${project}`);
    await useEditor(page, project, photograph);
  } catch (error) {
    await photograph('failure');
    throw error;
  } finally {
    await browser.close();
    if (server.pid) process.kill(-server.pid);
    await once(server, 'close');
    fs.rmSync(folder, { recursive: true, maxRetries: 5 });
  }
}

main();
