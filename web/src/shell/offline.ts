/** Stores the app on the device, through its service worker. */
import { signal } from "@preact/signals";

/** By how many of the turns in `sw.ts` are stored. */
const STORED = ["storing", "wings", "flowers", "ready"] as const;
export const offline = signal<(typeof STORED)[number] | "unavailable">("storing");
/** A new version takes over once all tabs of the old one are closed, so the two never mix. */
export const updateWaiting = signal(false);

const settled = (worker: ServiceWorker) =>
  new Promise<void>((resolve) => {
    const check = () => ["activated", "redundant"].includes(worker.state) && resolve();
    worker.addEventListener("statechange", check);
    check();
  });

async function register(): Promise<boolean> {
  const workers = navigator.serviceWorker;
  const registration = (await workers.getRegistration()) ?? null;
  const own = registration?.scope === new URL(".", location.href).href ? registration : null;
  const current = own?.active ? own : await workers.register("sw.js");
  const watch = () => {
    updateWaiting.value = !!(current.waiting && workers.controller && current.active);
    current.installing?.addEventListener("statechange", watch, { once: true });
  };
  current.addEventListener("updatefound", watch);
  if (current.active) {
    watch();
    return true;
  }
  const first = current.installing ?? current.waiting;
  if (first) await settled(first);
  return !!current.active;
}

/** On a first visit this waits for the download, so that the workers do not fetch it all again. */
export async function storeApp(): Promise<void> {
  if (await register().catch(() => false)) await check(false);
  else offline.value = "unavailable";
}

async function check(storing: boolean): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  (await navigator.serviceWorker.ready).active?.postMessage(storing, [port2]);
  const { data } = await new Promise<MessageEvent>((answered) => {
    port1.onmessage = answered;
  });
  offline.value = STORED[data];
}

export const storeRest = () => offline.peek() !== "unavailable" && check(true);
