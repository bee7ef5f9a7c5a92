// Drives the system's Firefox and WebKit. Both take WebDriver's commands: WebKit over HTTP, and
// Firefox over its own Marionette socket, since Debian has no geckodriver.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { Command, request, scratch, until } from './server.js';
import { freePort } from './services.js';

const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';

/** Marionette's name for each command that is used, and its path over HTTP. */
const PATHS = {
  SetTimeouts: 'timeouts',
  SetWindowRect: 'window/rect',
  Navigate: 'url',
  ExecuteAsyncScript: 'execute/async',
  PerformActions: 'actions',
  TakeScreenshot: 'screenshot',
  ElementSendKeys: 'element/{id}/value',
};

const FIREFOX_PREFERENCES = {
  'marionette.port': 0,
  // With no names to look up and no proxy, it reaches only the addresses that a test gives it.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.connectivity-service.enabled': false,
  'network.captive-portal-service.enabled': false,
  'dom.ipc.processPrelaunch.enabled': false,
  'fission.autostart': false,
};

/** It ends with this process, and keeps its files out of the user's home. */
function start(program, args, env = {}) {
  const HOME = scratch();
  const prefix = ['setpriv', '--pdeathsig', 'KILL'];
  return new Command(args, { program, prefix, env: { HOME, XDG_RUNTIME_DIR: HOME, ...env } });
}

/** Messages are `LENGTH:JSON`, and a reply is [1, id, error, result]. */
function marionette(socket) {
  const replies = new Map();
  let [received, lastId] = [Buffer.alloc(0), 0];
  socket.on('data', (data) => {
    received = Buffer.concat([received, data]);
    for (let colon; (colon = received.indexOf(':')) > 0; ) {
      const end = colon + 1 + Number(received.subarray(0, colon));
      if (received.length < end) break;
      const message = JSON.parse(received.subarray(colon + 1, end));
      replies.set(message[1], message);
      received = received.subarray(end);
    }
  });
  return async (name, parameters) => {
    const id = ++lastId;
    const text = JSON.stringify([0, id, `WebDriver:${name}`, parameters]);
    socket.write(`${Buffer.byteLength(text)}:${text}`);
    const [, , error, result] = await until(() => replies.get(id), `Firefox to answer ${name}`);
    assert.ok(!error, `${name}: ${error?.message}`);
    return result?.value;
  };
}

async function startFirefox() {
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) =>
    `user_pref("${name}", ${value});\n`);
  const profile = scratch({ 'user.js': lines.join('') });
  const firefox = start('firefox-esr', ['--headless', '--marionette', '--profile', profile]);
  const portFile = path.join(profile, 'MarionetteActivePort');
  const port = await until(
    () => fs.existsSync(portFile) && Number(fs.readFileSync(portFile)),
    () => `Firefox to listen:\n${firefox.stderr}`,
  );
  const socket = net.connect(port, '127.0.0.1');
  await once(socket, 'data');
  const send = marionette(socket);
  await send('NewSession', {});
  return new Browser(send, () => {
    socket.destroy();
    return firefox.end('SIGKILL');
  });
}

async function startWebKit() {
  const screen = start('Xvfb', ['-displayfd', 1, '-screen', 0, '1280x1024x24', '-nolisten', 'tcp']);
  const [, display] = await screen.printed(/^(\d+)\n/);
  const port = await freePort();
  const driver = start('WebKitWebDriver', [`--port=${port}`, '--host=127.0.0.1'], {
    DISPLAY: `:${display}`,
    NO_AT_BRIDGE: '1',
    WEBKIT_DISABLE_COMPOSITING_MODE: '1', // there is no GPU
    no_proxy: '*',
  });
  const call = async (method, target, body) => {
    // The driver can leave a command unanswered, such as the screenshot of a page of painted art.
    let isSettled = false;
    const reply = request(`http://127.0.0.1:${port}`, method, target, { body });
    reply.catch(() => {}).then(() => (isSettled = true));
    await until(() => isSettled, `WebKit to answer ${target}`);
    const { status, json } = await reply;
    assert.equal(status, 200, `${target}: ${JSON.stringify(json?.value)}`);
    return json.value;
  };
  await until(() => call('GET', '/status').catch(() => false), () => driver.stderr);
  const session = `/session/${(await call('POST', '/session', { capabilities: {} })).sessionId}`;
  const send = (name, { id, ...body }) => {
    const target = `${session}/${PATHS[name].replace('{id}', id)}`;
    return name === 'TakeScreenshot' ? call('GET', target) : call('POST', target, body);
  };
  const end = () => Promise.all([driver.end(), screen.end()]);
  return new Browser(send, () => call('DELETE', session).finally(end));
}

class Browser {
  constructor(send, close) {
    Object.assign(this, { send, close });
  }

  async goto(url) {
    await this.send('Navigate', { url: 'about:blank' }); // a change of fragment alone loads nothing
    await this.send('Navigate', { url });
  }

  /** Runs `action(...args)` in the page, and gives its result once that has settled. */
  async evaluate(action, ...args) {
    const script = `const args = [...arguments], done = args.pop();
      (async () => (${action})(...args))().then(
        (value) => done({ value }), (error) => done({ thrown: error + '\\n' + error.stack }));`;
    const { value, thrown } = await this.send('ExecuteAsyncScript', { script, args });
    assert.ok(!thrown, thrown);
    return value;
  }

  /** Presses the mouse at the first {x, y} of the viewport, and lets go at the last. */
  drag(...points) {
    const [first, ...rest] = points.map(({ x, y }) =>
      ({ type: 'pointerMove', x: Math.round(x), y: Math.round(y), duration: 0 }));
    const [down, up] = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 }));
    const mouse = { id: 'mouse', type: 'pointer', actions: [first, down, ...rest, up] };
    return this.send('PerformActions', { actions: [mouse] });
  }

  /** Clicks the first element that fits `selector` and holds `text`, once nothing covers it. */
  async click(selector, text = '') {
    const find = (wanted, words) => {
      const element = [...document.querySelectorAll(wanted)].find((one) =>
        one.getClientRects().length > 0 && !one.disabled && one.textContent.includes(words));
      element?.scrollIntoView({ block: 'nearest' });
      const { x, y, width, height } = element?.getBoundingClientRect() ?? {};
      const middle = { x: x + width / 2, y: y + height / 2 };
      return element?.contains(document.elementFromPoint(middle.x, middle.y)) && middle;
    };
    await this.drag(await until(() => this.evaluate(find, selector, text), `${selector} ${text}`));
  }

  /** Waits until the text of what fits `selector` matches. */
  async sees(selector, pattern) {
    const read = (wanted) => [...document.querySelectorAll(wanted)].map((one) => one.innerText);
    let text;
    await until(
      async () => pattern.test((text = (await this.evaluate(read, selector)).join('\n'))),
      () => `${selector} to match ${pattern}; it says "${text}"`,
    );
  }

  /** The viewport, as a PNG file. */
  async screenshot() {
    return Buffer.from(await this.send('TakeScreenshot', { full: false }), 'base64');
  }

  /** Types into a field. A file input takes paths, a line each. */
  async type(selector, text) {
    const element = await this.evaluate((wanted) => document.querySelector(wanted), selector);
    await this.send('ElementSendKeys', { id: element[ELEMENT], text });
  }
}

export const OTHER_BROWSERS = { Firefox: startFirefox, WebKit: startWebKit };

/** Starts one of OTHER_BROWSERS, which closes when test `t` ends. */
export async function startBrowser(t, name) {
  const browser = await OTHER_BROWSERS[name]();
  t.after(() => browser.close());
  await browser.send('SetTimeouts', { script: 60_000 });
  await browser.send('SetWindowRect', { width: 1200, height: 800 });
  return browser;
}
