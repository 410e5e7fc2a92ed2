import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vitest/config";

const bundledPackages = [
  "preact",
  "@preact/signals",
  "@preact/signals-core",
  "@fontsource-variable/inter",
  "uplot",
];

// Their licences ask to travel with every copy, so the viewer serves them as /licenses.txt.
const licenses: Plugin = {
  name: "licenses",
  generateBundle() {
    const source = bundledPackages
      .map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`)
      .join("\n\n");
    this.emitFile({ type: "asset", fileName: "licenses.txt", source });
  },
};

const server = process.env.TICKLINE_URL;

export default defineConfig({
  base: "./",
  plugins: [licenses],
  // The server's content security policy allows nothing inline.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  server: {
    proxy: server
      ? {
          "/api": {
            target: server,
            changeOrigin: true,
            headers: { Origin: new URL(server).origin },
          },
        }
      : {},
  },
  test: { include: ["src/**/*.test.ts"] },
});
