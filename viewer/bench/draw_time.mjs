// node draw_time.mjs URL DIVES
// Zooms, pans and zooms out again in Chromium, and prints each frame's script time in ms.

import { execFileSync } from "node:child_process";
import { chromium } from "@playwright/test";

const [url, dives] = process.argv.slice(2);
const NOTCHES = 40;

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
try {
  const page = await browser.newPage({ viewport: { width: 2000, height: 1100 } });
  await Promise.all([page.waitForResponse(/\/timeline\?/), page.goto(`${url}?measure=1`)]);
  const box = await page.getByTestId("timeline").boundingBox();
  await page.evaluate(() => performance.clearMeasures("draw"));

  const turnWheel = async (x, y) => {
    for (let notch = 0; notch < NOTCHES; notch++) {
      await page.mouse.wheel(x, y);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
  };
  for (let dive = 1; dive <= Number(dives); dive++) {
    await page.mouse.move(box.x + (box.width * dive) / (Number(dives) + 1), box.y + 100);
    for (let stage = 0; stage < 2; stage++) {
      await turnWheel(0, -100);
      await turnWheel(60, 0);
    }
    await turnWheel(0, 200);
  }
  const draws = await page.evaluate(() =>
    performance.getEntriesByName("draw").map((entry) => entry.duration),
  );
  console.log(draws.join("\n"));
} finally {
  await browser.close();
}
