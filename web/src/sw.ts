/**
 * The service worker, and the one place that says what is stored for offline use.
 *
 * A first visit stores what most wing pictures need, and the rest when the page asks for it. An update stores
 * everything before it takes over, so the files of two versions never mix.
 */
interface Lasting extends Event {
  waitUntil(work: Promise<unknown>): void;
}
interface Events {
  install: Lasting;
  activate: Lasting;
  message: Lasting & MessageEvent;
  fetch: Lasting & { request: Request; respondWith(response: Promise<Response>): void };
}
declare const self: {
  __WB_MANIFEST: { url: string; revision: string | null }[];
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener<Kind extends keyof Events>(kind: Kind, on: (event: Events[Kind]) => void): void;
};

const LATER = /^models\/(?!landmarks\.|finder\.)|^assets\/(annotate\.worker|decoding|heic)-/;

const { scope } = self.registration;
const cache = caches.open(`beelens ${scope}`);
const files = self.__WB_MANIFEST.map(({ url, revision }) => ({
  address: scope + url,
  key: `${scope}${url}?${revision}`,
  later: LATER.test(url),
}));
type Listed = (typeof files)[number];
const byAddress = new Map(files.map((file) => [file.address, file]));
const fetching = new Map<Listed, Promise<void>>();

async function download({ address, key }: Listed) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address} could not be loaded (${response.status})`);
  // A browser refuses a page that was redirected, as some hosts do with index.html.
  await (await cache).put(key, new Response(await response.blob(), { headers: response.headers }));
}

async function store(file: Listed) {
  if (await (await cache).match(file.key, { ignoreVary: true })) return;
  const start = () => download(file).finally(() => fetching.delete(file));
  await (fetching.get(file) ?? fetching.set(file, start()).get(file));
}

async function serve(file: Listed, request: Request) {
  const stored = async () => (await cache).match(file.key, { ignoreVary: true });
  return (await stored()) ?? (await store(file).then(stored, () => {})) ?? fetch(request);
}

async function tidy() {
  const [own, keys] = [await cache, new Set(files.map((file) => file.key))];
  for (const request of await own.keys()) if (!keys.has(request.url)) await own.delete(request);
  // Where version 0.1 kept the app.
  await caches.delete(`workbox-precache-v2-${scope}`);
}

self.addEventListener("install", (event) => {
  const now = self.registration.active ? files : files.filter((file) => !file.later);
  event.waitUntil(Promise.all(now.map(store)));
});

self.addEventListener("activate", (event) =>
  event.waitUntil(tidy().then(() => self.clients.claim())),
);

self.addEventListener("fetch", (event) => {
  const file = byAddress.get(event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html"));
  if (file && event.request.method === "GET") event.respondWith(serve(file, event.request));
});

/** Answers whether everything is stored. With `true`, it first stores what it can. */
self.addEventListener("message", (event) => {
  const answer = async () => {
    if (event.data) await Promise.allSettled(files.map(store));
    const keys = new Set((await (await cache).keys()).map((request) => request.url));
    event.ports[0].postMessage(files.every((file) => keys.has(file.key)));
  };
  event.waitUntil(answer());
});

export {};
