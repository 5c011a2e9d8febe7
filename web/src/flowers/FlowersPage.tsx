/** `path` is what follows `#/flowers` in the address. */
export function FlowersPage(_: { path: string[] }) {
  return <h1>Flower visits</h1>;
}
