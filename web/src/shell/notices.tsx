/** Short messages at the foot of the window. */
import { signal } from "@preact/signals";
import { isFull } from "./store/db";

const notice = signal<{ text: string; bad: boolean } | null>(null);
const SHOWN_MS = 6000;

export function tell(text: string): void {
  const told = { text, bad: false };
  notice.value = told;
  setTimeout(() => notice.value === told && dismiss(), SHOWN_MS);
}

export function complain(error: unknown, file?: string): void {
  const text = isFull(error)
    ? "This device's storage is full, so the last step was not saved. All before it is safe. Free some space, then try again."
    : `${file ? `${file}: ` : "That did not work: "}${error instanceof Error ? error.message : error}.`;
  notice.value = { text, bad: true };
}

function dismiss() {
  notice.value = null;
}

export function Notices() {
  return (
    <div class="notices" aria-live="polite">
      {notice.value && (
        <p class="notice" role={notice.value.bad ? "alert" : undefined}>
          {notice.value.text}
          <button type="button" onClick={dismiss}>
            Close
          </button>
        </p>
      )}
    </div>
  );
}
