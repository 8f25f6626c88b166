import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseFiles, dropFiles, expectVerdict, fragmentOf, openPage, press, startServer } from "./rig.js";

const { url } = await startServer();

async function openBoard(t) {
  const page = await openPage(t, url + fragmentOf({ grid: { width: 7, height: 1 } }));
  await expectVerdict(page, "Cost 6");
  return page;
}

const expectMessage = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

const ROS_YAML = "image: /home/robot/office.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nfree_thresh: 0.196\noccupied_thresh: 0.65\n";
const ROS_IMAGE = "P2 5 3 255\n254 205 254 254 254\n254 0 254 0 254\n254 254 254 0 254\n";
const TILED_MAP = `<map orientation="orthogonal" width="3" height="2"><tileset firstgid="1" source="../sets/dungeon.tsx"/>
  <layer name="ground"><data encoding="csv">1,2,1,1,3,1</data></layer></map>`;
const TILESET = `<tileset name="dungeon"><tile id="1" type="wall"/>
  <tile id="2"><properties><property name="cost" value="9"/></properties></tile></tileset>`;

test("text and tables load as people save them", async (t) => {
  const page = await openBoard(t);
  for (const [name, text, verdict] of [
    ["windows.txt", "\uFEFFS#E \r\n...\r\n\r\n", "Cost 4"],
    ["weights.csv", '1, 5,"1"\n7,9,1\n', "Cost 7"],
    ["größe.csv", "1;30;4\r\n8;2;5\r\n", "Cost 15"],
    ["numpy.txt", "1.0e+00 2.0e+01\n", "Cost 20"],
    ["rows.json", "[\n[1,9],\n[2,1]]", "Cost 3"],
    ["arena.map", "type octile\nheight 2\nwidth 3\nmap\nT..\nT..", "Cost 2"],
  ]) {
    await chooseFiles(page, { [name]: text });
    await expectVerdict(page, verdict);
  }
});

test("an image's dark pixels are walls", async (t) => {
  const page = await openBoard(t);
  for (const [type, height] of [["png", 5], ["jpeg", 9]]) {
    const address = await page.evaluate(([format, rows]) => {
      const pen = Object.assign(document.createElement("canvas"), { width: 5, height: rows }).getContext("2d");
      pen.fillStyle = "white";
      pen.fillRect(0, 0, 5, rows);
      pen.fillStyle = "black";
      pen.fillRect(1, 0, 1, rows - 1);
      pen.fillRect(3, 1, 1, rows - 1);
      return pen.canvas.toDataURL(`image/${format}`, 1);
    }, [type, height]);
    await chooseFiles(page, { [`zigzag.${type}`]: Buffer.from(address.split(",")[1], "base64") });
    await expectVerdict(page, `Cost ${3 * (height - 1) + 4}`);
  }
});

test("a ROS map asks for its image, and loads with it", async (t) => {
  const page = await openBoard(t);
  await chooseFiles(page, { "office.yaml": ROS_YAML });
  await expectMessage(page, /"office.pgm" is not among the files.\s+Choose or drop it together/);
  await chooseFiles(page, { "office.pgm": ROS_IMAGE, "office.yaml": ROS_YAML });
  await expectVerdict(page, "Cost 10");
});

test("a Tiled map is dropped with its tileset", async (t) => {
  const page = await openBoard(t);
  await dropFiles(page, { "dungeon.tsx": TILESET, "level.tmx": TILED_MAP });
  await expectVerdict(page, "Cost 11");
});

test("a raster's no-data is a wall", async (t) => {
  const page = await openBoard(t);
  await chooseFiles(page, { "costs.asc": "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -1\n1 -1\n40 2\n" });
  await expectVerdict(page, "Cost 42");
});

test("masks and mazes ask which is the wall", async (t) => {
  const page = await openBoard(t);
  for (const [text, wall, verdict] of [
    ["[[0,0,0],[1,1,0]]", 1, "Cost 3"],
    ["0,100,0\n0,0,0\n0,100,0\n", 100, "Cost 4"],
    ["255,0\n255,255\n", 0, "Cost 510"],
    ["2,0\n1,0\n0,3\n", 1, "Cost 5"],
  ]) {
    await chooseFiles(page, { "mask.txt": text });
    await press(page, `${wall} is the wall`);
    await expectVerdict(page, verdict);
  }
});

test("a bad file is reported as text, with its line, and the board is kept", async (t) => {
  const page = await openBoard(t);
  for (const [content, message] of [
    ["\n...\n..\n", /<b id=injected>map.txt: line 3: the row has 2 cells/],
    ["..\n.<\n", /line 2: column 2: "<" is not in the legend.\s+Draw with/],
    ["0,1,2\n5,5,5\n", /labels or cells/],
    [" \n", /no cells/],
    ["P4 5000 5000\n", /5000 × 5000 is past the playground's limit/],
    [Buffer.alloc(21 << 20), /up to 20 MiB/],
  ]) {
    await chooseFiles(page, { "<b id=injected>map.txt": content });
    await expectMessage(page, message);
  }
  assert.equal(await page.locator("#injected").count(), 0);
  await expectVerdict(page, "Cost 6");
});
