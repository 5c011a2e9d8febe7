/** The one queue. A job takes every core, so one runs at a time, over all tabs. */
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { awake } from "./awake";
import { complain } from "./notices";

export interface Progress {
  says?: ComponentChildren;
  /** The bar. Without them it only shows that work goes on. */
  done?: number;
  total?: number;
  /** Shown below the bar. */
  extra?: ComponentChildren;
}

export interface Task {
  /** Aborts when the user presses Stop. */
  signal: AbortSignal;
  show(progress: Progress): void;
  failed(name: string, problem: string, link?: ComponentChildren): void;
}

export interface Job extends Progress {
  title: string;
  control: AbortController;
  state: "waiting" | "running" | "finished" | "stopped";
  problems: { name: string; problem: string; link?: ComponentChildren }[];
  /** The page on which it ended. */
  page?: string;
}

/** Those under way, and those that ended with something to say. */
export const jobs = signal<Job[]>([]);
export const underWay = ({ state }: Job) => state === "waiting" || state === "running";

export function dismiss({ control }: Job): void {
  jobs.value = jobs.value.filter((job) => job.control !== control);
}

/** `work` may give a closing sentence, which stays in the panel. Its errors are shown, not thrown. */
export async function enqueue(
  title: string,
  work: (task: Task) => Promise<unknown>,
): Promise<void> {
  const control = new AbortController();
  const { signal } = control;
  let job: Job = { title, control, state: "waiting", problems: [] };
  const show = (change: Partial<Job>) => {
    job = { ...job, ...change };
    jobs.value = jobs.value.map((other) => (other.control === control ? job : other));
  };
  const failed: Task["failed"] = (name, problem, link) =>
    show({ problems: [...job.problems, { name, problem, link }] });
  jobs.value = [...jobs.value.filter(underWay), job];
  signal.onabort = () => show({});
  navigator.storage?.persist?.();
  // The browser grants a lock in the order of asking.
  const closing = await navigator.locks
    .request("beelens jobs", { signal }, () => {
      show({ state: "running" });
      return awake(() => work({ signal, show, failed }));
    })
    .catch((error) => error === signal.reason || complain(error));
  const says = typeof closing === "string" ? closing : "";
  show({ state: signal.aborted ? "stopped" : "finished", says, page: location.hash });
  if (!says && !job.problems.length) dismiss(job);
}
