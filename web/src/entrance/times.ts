/** Times as they are shown and stored. */

const two = (value: number) => String(Math.floor(value)).padStart(2, "0");

/** Seconds into a recording. */
export function clock(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** ISO 8601 by this device's clock, with its offset from UTC. */
export function localTime(date: Date): string {
  const ahead = -date.getTimezoneOffset();
  const wall = new Date(date.getTime() + ahead * 60_000).toISOString().slice(0, 19);
  return `${wall}${ahead < 0 ? "-" : "+"}${two(Math.abs(ahead) / 60)}:${two(Math.abs(ahead) % 60)}`;
}

/** By the clock of the place where it was filmed. */
export const dated = (started: string) =>
  new Date(started.slice(0, 19)).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
