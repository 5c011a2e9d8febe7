import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

// The models are not copied into the build: `beelens app` adds the package's own to the site.
const digest = (path: string) => createHash("sha256").update(readFileSync(path)).digest("hex");
const graphs = globSync("../models/*/*.onnx").sort();
const models = graphs
  .flatMap((graph) => [graph, graph.replace(/onnx$/, "json")])
  .map((path) => ({ url: `models/${basename(path)}`, revision: digest(path) }));

// In a tag rather than a header, so that it holds on any host. See `spawn` for the workers.
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "img-src 'self' blob:",
  "media-src 'self' blob:",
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
  define: {
    CORE_REVISION: JSON.stringify(digest("public/runtime/core.zip")),
    SHIPPED: JSON.stringify(graphs.map((path) => basename(path, ".onnx"))),
  },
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
        description:
          "Measure bee wings, hive traffic and flower visits on your own device, offline.",
        theme_color: "#f2b31b",
        background_color: "#fbf8f1",
        icons: [192, 512].map((side) => ({
          src: `icon-${side}.png`,
          sizes: `${side}x${side}`,
          type: "image/png",
        })),
      },
      strategies: "injectManifest",
      srcDir: "src",
      filename: "sw.ts",
      injectManifest: {
        rollupFormat: "iife",
        globPatterns: ["**/*.{html,css,js,mjs,wasm,zip,jpg,svg}"],
        globIgnores: ["probe.html", "assets/probe-*"],
        additionalManifestEntries: models,
        maximumFileSizeToCacheInBytes: 32 * 2 ** 20,
      },
    }),
  ],
});
