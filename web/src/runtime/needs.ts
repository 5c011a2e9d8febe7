/** What the app needs of a browser. */

/** The smallest module that has a vector among its types. */
const SIMD = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);

const NEEDS: [met: () => unknown, otherwise: string][] = [
  [() => isSecureContext, "the page must come from https or from localhost"],
  [
    () => globalThis.WebAssembly,
    "WebAssembly is switched off. In Lockdown Mode or a strict security setting, allow this site",
  ],
  [() => WebAssembly.validate(SIMD), "this browser's WebAssembly has no SIMD"],
  [() => globalThis.OffscreenCanvas, "this browser has no OffscreenCanvas"],
  [
    () => globalThis.indexedDB,
    "storage (IndexedDB) is switched off. Leave private browsing, or allow this site's data",
  ],
];

export function checkBrowser(): void {
  for (const [met, otherwise] of NEEDS) if (!met()) throw new Error(otherwise);
}
