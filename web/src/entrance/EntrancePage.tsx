/** `path` is what follows `#/entrance` in the address. */
export function EntrancePage(_: { path: string[] }) {
  return <h1>Hive entrance</h1>;
}
