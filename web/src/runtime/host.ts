/** The browser's side of `Host` in `beelens/core/ports.py`, for one job. */
import { asInputError, Refused } from "./errors";
import { notStored } from "./models";
import { KeptPixels, OpenScene, type Scope } from "./open-scene";
import type { Pool } from "./pool";
import { type Feed, LiveVideo } from "./video/live";
import { openVideo } from "./video/open";

export class Host {
  readonly concurrency: number;
  readonly control = new AbortController();
  /** The user has asked the job to wind up. */
  stopped = false;
  private readonly scope: Scope;

  constructor(
    private readonly pool: Pool,
    private readonly releases: Map<string, object>,
    private readonly files: Map<string, Blob>,
    private readonly camera?: Feed,
  ) {
    this.concurrency = 2 * pool.workers.length;
    this.scope = { pool, signal: this.control.signal, open: new Set() };
  }

  private file(path: string): Blob {
    this.scope.signal.throwIfAborted();
    const file = this.files.get(path);
    if (!file) throw new Refused("core.not-chosen");
    return file;
  }

  release = (model: string) => this.releases.get(model) ?? notStored();
  size = (path: string) => this.files.get(path)?.size ?? 0;
  read = async (path: string, start: number, count: number) =>
    this.file(path)
      .slice(Number(start), Number(start) + count)
      .arrayBuffer()
      .catch((error) => Promise.reject(asInputError(error)));

  open = async (path: string) => this.pool.open(this.file(path), this.scope.signal);
  openScene = async (path: string) => new OpenScene(this.scope, { file: this.file(path) }).decode();
  openVideo = async (path: string) =>
    this.camera ? LiveVideo.open(this.scope, this.camera) : openVideo(this.scope, this.file(path));

  async run(model: string, ...stack: KeptPixels[]) {
    this.scope.signal.throwIfAborted();
    const planes = stack.map((kept) => kept.planes);
    return this.pool.on(this.pool.idlest(), (worker) => worker.infer(model, planes));
  }

  async combine(model: string, ...stack: KeptPixels[]) {
    this.scope.signal.throwIfAborted();
    const [{ pool }, planes] = [this, stack.map((kept) => kept.planes)];
    return new KeptPixels(
      pool,
      await pool.on(pool.idlest(), (worker) => worker.combine(model, planes)),
    );
  }

  windUp() {
    this.stopped = true;
  }

  close() {
    for (const thing of this.scope.open) thing.close();
  }
}
