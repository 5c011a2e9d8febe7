import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

// The models are not copied into the build: `beelens app` adds the package's own to the site.
const MODELS = { landmarks: "wing-landmarks", finder: "wing-finder" };
const digest = (path: string) => createHash("sha256").update(readFileSync(path)).digest("hex");
const models = Object.entries(MODELS).flatMap(([stem, release]) =>
  [`${stem}.onnx`, `${stem}.json`].map((name) => ({
    url: `models/${name}`,
    revision: digest(`../models/${release}/${name}`),
  })),
);

// In a tag rather than a header, so that it holds on any host. See `spawn` for the workers.
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "img-src 'self' blob:",
  "object-src 'none'",
  "frame-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  transformIndexHtml: (html) =>
    html.replace(
      "<title>",
      `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n    <title>`,
    ),
};

export default defineConfig({
  base: "./",
  define: { CORE_REVISION: JSON.stringify(digest("public/runtime/core.zip")) },
  worker: { format: "es" },
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2500,
    cssTarget: ["chrome111", "firefox115", "safari16.4"],
    reportCompressedSize: false,
    rolldownOptions: { input: ["index.html", "probe.html"] },
  },
  plugins: [
    contentSecurityPolicy,
    VitePWA({
      injectRegister: false,
      manifest: {
        name: "beelens",
        short_name: "beelens",
        description: "Measure bee wings on your own device, offline.",
        theme_color: "#f2b31b",
        background_color: "#fbf8f1",
        icons: [192, 512].map((side) => ({
          src: `icon-${side}.png`,
          sizes: `${side}x${side}`,
          type: "image/png",
        })),
      },
      // All of the app is stored at once, so that nothing is missing offline.
      workbox: {
        globPatterns: ["**/*.{html,css,js,mjs,wasm,zip,jpg,svg}"],
        globIgnores: ["probe.html", "assets/probe-*"],
        additionalManifestEntries: models,
        maximumFileSizeToCacheInBytes: 32 * 2 ** 20,
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
        inlineWorkboxRuntime: true,
        clientsClaim: true,
      },
    }),
  ],
});
