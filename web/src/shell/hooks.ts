import { liveQuery } from "dexie";
import { useEffect, useRef, useState } from "preact/hooks";
import { complain } from "./notices";

/** A query's result, kept up to date with changes from any tab. */
export function useLive<T>(query: () => Promise<T>, inputs: unknown[]): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    const subscription = liveQuery(query).subscribe((next) => setValue(() => next), complain);
    return () => subscription.unsubscribe();
  }, inputs);
  return value;
}

/** The latest answer. While one is being worked out, only the newest question waits. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[]): T | undefined {
  const [value, setValue] = useState<T>();
  const state = useRef({ busy: false, next: undefined as typeof ask | undefined }).current;
  useEffect(() => {
    state.next = ask;
    const work = async () => {
      state.busy = true;
      for (let next = state.next; next; next = state.next) {
        state.next = undefined;
        await next()?.then((answer) => setValue(() => answer), complain);
      }
      state.busy = false;
    };
    if (!state.busy) work();
  }, inputs);
  return value;
}

/** Keys that act anywhere on the page, except while typing. Ctrl+Z is `undo`. */
export function useKeys(actions: Record<string, (() => unknown) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const pressed = (event: KeyboardEvent) => {
      if ((event.target as Element).matches("textarea, select, input:not([type=checkbox])")) return;
      const [key, modified] = [
        event.key.toLowerCase(),
        event.ctrlKey || event.metaKey || event.altKey,
      ];
      const action = latest.current[modified ? (key === "z" ? "undo" : "") : key];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, []);
}
