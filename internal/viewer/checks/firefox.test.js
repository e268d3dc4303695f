// The main path of each page, in Firefox, with its real keyboard, clipboard and downloads.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, launch, PATIENCE, paste, scratch, serve } from "./site.js";

const base = await serve();
const browser = await launch("PUZZLED_TEST_FIREFOX", "firefox-esr", {
  browser: "firefox",
  extraPrefsFirefox: {
    "browser.download.folderList": 2,
    "browser.download.dir": scratch,
    "browser.download.alwaysOpenPanel": false,
  },
});

/** Runs a check on a puzzle's page, which must throw nothing meanwhile. */
function onPage(name, steps) {
  test(name, { timeout: 3 * PATIENCE }, async () => {
    const page = await browser.newPage();
    const thrown = [];
    page.on("pageerror", (error) => thrown.push(error.message));
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(`${base}#${name}`);
    await expect(page, "#statement h3", /./);
    await steps(page);
    await page.close();
    assert.deepEqual(thrown, []);
  });
}

async function withControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

async function select(page, selector) {
  await page.focus(selector);
  await withControl(page, "a");
}

async function expectDownload(name, text) {
  const [file, deadline] = [join(scratch, name), Date.now() + PATIENCE];
  const read = () => (existsSync(file) ? readFileSync(file, "utf8") : "");
  while (!read() && Date.now() < deadline) await sleep(25);
  assert.equal(read(), text);
}

for (const [name, typed, answer, file, output] of [
  ["darts", "1D2S#10S", "9", "1S*2T*3S\n1T2D3D#\n", "23\n-4\n"],
  ["sheep", "1,250", "90000", "2\n0\n11\n", "Case #1: INSOMNIA\nCase #2: 110\n"],
  ["pancakes", "+-", "2", "2\n-+\n--+-\n", "Case #1: 1\nCase #2: 3\n"],
]) {
  onPage(name, async (page) => {
    await select(page, "#case");
    await page.keyboard.type(typed);
    await expect(page, "#answer", answer);
    await page.reload();
    await expect(page, "#answer", answer);

    // A whole file goes through the clipboard into the main field.
    await paste(page, "#mine", file);
    await select(page, "#mine");
    await withControl(page, "x");
    await select(page, "#case");
    await withControl(page, "v");
    await expect(page, "#output", output);
    await withControl(page, "z");
    await expect(page, "#case", typed);
    await withControl(page, "y");
    await expect(page, "#output", output);

    await page.click('[aria-label="Contest output"] .copy');
    await expect(page, '[aria-label="Contest output"] .copied', "Copied.");
    await page.click('[aria-label="Check your program"] .hint');
    await withControl(page, "v");
    await expect(page, "#check-verdict", "Accepted");
    await page.click('[aria-label="Contest output"] .download');
    await expectDownload(`${name}.out`, output);
  });
}

onPage("walls", async (page) => {
  await expect(page, "#answer", "5");
  await page.click("#board");
  await expect(page, "#text", "5\n..##.\n.####\n####.\n####.\n.##..\n");
  await expect(page, "#facts", /4 regions/);

  const file = join(scratch, "level.csv");
  writeFileSync(file, "1,1,1\r\n0,1,0\r\n");
  await (await page.$("#file")).uploadFile(file);
  await expect(page, "#text-error", /needs a legend/);
  await page.type("[name=wall]", "1");
  await expect(page, "#answer", "1");
  await page.reload();
  await expect(page, "#dug", "1,1,1\n0,0,0\n");
  await page.click('[aria-label="Dug map"] .download');
  await expectDownload("dug-level.csv", "1,1,1\r\n0,0,0\r\n");
  await page.select("#language", "ko");
  await expect(page, "#statement h3", "하나가 되고싶어");
});

onPage("pinball", async (page) => {
  await paste(page, "#text", "...\n...\n...\n010000000010");
  await expect(page, "#answer", "0");
  await expect(page, "#destroyed", "2");
  await page.click("#board");
  await expect(page, "#text", /\n0 1 0\n/);
  await withControl(page, "z");
  await select(page, "[name=size]");
  await page.keyboard.type("4");
  await expect(page, "#text", /^4\n/);
  await page.click("#example");
  await expect(page, "#answer", "9");

  await page.click("#share");
  await expect(page, "#live", "Live");
  await page.reload();
  await expect(page, "#live", "Live");
  await expect(page, "#escaped", "9");
  const painted = await page.$eval("#board canvas", (canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
  );
  assert.ok(painted, "the board is blank");
});
