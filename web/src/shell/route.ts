/** Pages live in the address's hash, which any static host serves. */
import { signal } from "@preact/signals";

const parts = () => location.hash.split("/").slice(1);

export const route = signal(parts());

export function go(...path: string[]): void {
  location.hash = `/${path.join("/")}`;
}

addEventListener("hashchange", () => {
  route.value = parts();
  document.querySelector("main")?.focus({ preventScroll: true });
  scrollTo(0, 0);
});
