// The installed browser that $TEST_BROWSER names, kept from calling any host of its own accord.

import { execFileSync } from "node:child_process";
import { chromium, firefox } from "playwright-core";

const onPath = (...names) => execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();

const QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const QUIET_FIREFOX = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "browser.region.network.url": "",
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
};

export const browserName = process.env.TEST_BROWSER ?? "chromium";
export const newPage = { chromium: newChromiumPage, firefox: newFirefoxPage }[browserName];
if (!newPage) throw new Error(`TEST_BROWSER is ${browserName}: use chromium or firefox`);

const launched = new Map();

function launchOnce(type, options) {
  const key = JSON.stringify(options);
  if (!launched.has(key)) launched.set(key, type.launch(options));
  return launched.get(key);
}

export const closeBrowsers = () => Promise.all([...launched.values()].map(async (browser) => (await browser).close()));

async function newChromiumPage(options) {
  const browser = await launchOnce(chromium, { executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: QUIET_CHROMIUM });
  return browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
}

/** Firefox takes media features only as preferences, so each mix has a browser of its own, and `emulateMedia` fails. */
async function newFirefoxPage({ reducedMotion, colorScheme, ...options }) {
  const pointer = options.hasTouch ? 1 : 6; // coarse, or else fine and able to hover
  const browser = await launchOnce(firefox, {
    channel: "moz-firefox", // a stock build, over WebDriver BiDi
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" }, // or a release ignores services.settings.server
    firefoxUserPrefs: {
      ...QUIET_FIREFOX,
      "dom.events.testing.asyncClipboard": true,
      "dom.w3c_touch_events.enabled": options.hasTouch ? 1 : 0,
      "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
      "ui.allPointerCapabilities": pointer,
      "ui.prefersReducedMotion": reducedMotion === "reduce" ? 1 : 0,
      "ui.primaryPointerCapabilities": pointer,
    },
  });
  const page = await browser.newPage(options);
  // Playwright's own stand-in for typing adds to a number field, where `fill` should replace it.
  await page.addInitScript(() => {
    const insertText = (text) => void document.execCommand("insertText", false, text);
    Object.defineProperty(window, "__pw_bidiInsertText", { get: () => insertText, set() {} });
  });
  return page;
}
