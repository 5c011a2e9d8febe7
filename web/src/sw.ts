/**
 * The service worker, and the one place that says what is stored for offline use.
 *
 * A first visit stores what most wing pictures need. The rest follows when the page asks for it,
 * and the teacher, which is larger than all of that, comes last. An update stores everything before
 * it takes over, so the files of two versions never mix.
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

const LAST = /^models\/teacher\./;
const LATER = /^models\/(?!landmarks\.|finder\.)|^assets\/(annotate\.worker|decoding|heic)-/;

const { scope } = self.registration;
const cache = caches.open(`beelens ${scope}`);
const files = self.__WB_MANIFEST.map(({ url, revision }) => ({
  address: scope + url,
  key: `${scope}${url}?${revision}`,
  turn: LAST.test(url) ? 2 : LATER.test(url) ? 1 : 0,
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
  const now = self.registration.active ? files : files.filter((file) => !file.turn);
  event.waitUntil(Promise.all(now.map(store)));
});

self.addEventListener("activate", (event) =>
  event.waitUntil(tidy().then(() => self.clients.claim())),
);

self.addEventListener("fetch", (event) => {
  const file = byAddress.get(event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html"));
  if (file && event.request.method === "GET") event.respondWith(serve(file, event.request));
});

/** Answers how many of the three turns are stored. With `true`, it first tries the next one. */
self.addEventListener("message", (event) => {
  async function turnsStored() {
    const keys = new Set((await (await cache).keys()).map((request) => request.url));
    return Math.min(3, ...files.filter(({ key }) => !keys.has(key)).map(({ turn }) => turn));
  }
  const answer = async () => {
    const next = event.data && (await turnsStored());
    await Promise.allSettled(files.filter(({ turn }) => turn === next).map(store));
    event.ports[0].postMessage(await turnsStored());
  };
  event.waitUntil(answer());
});

export {};
