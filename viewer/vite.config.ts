import { defineConfig } from "vitest/config";

const server = process.env.TICKLINE_URL;

export default defineConfig({
  base: "./",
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
