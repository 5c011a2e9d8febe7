/** The browser's side of `SceneHost` in `beelens/core/ports.py`. */
import { Files, type Pool } from "./host";
import { KeptPixels, OpenScene, type Scope } from "./open-scene";
import { type Feed, LiveVideo } from "./video/live";
import { openVideo } from "./video/open";

export class SceneHost extends Files {
  /** The user has asked the job to wind up. */
  stopped = false;
  private readonly scope: Scope;

  constructor(
    pool: Pool,
    metadata: Record<string, object>,
    files: Map<string, Blob>,
    signal: AbortSignal,
    private readonly camera?: Feed,
  ) {
    super(pool, metadata, files, signal);
    this.scope = { pool, signal, open: new Set() };
  }

  openScene = async (path: string) => new OpenScene(this.scope, { file: this.file(path) }).decode();

  openVideo = async (path: string) =>
    this.camera ? LiveVideo.open(this.scope, this.camera) : openVideo(this.scope, this.file(path));

  async run(model: string, ...stack: KeptPixels[]) {
    this.signal.throwIfAborted();
    const planes = stack.map((kept) => kept.planes);
    return this.pool.on(this.pool.idlest(), (worker) => worker.infer(model, planes));
  }

  async combine(model: string, ...stack: KeptPixels[]) {
    this.signal.throwIfAborted();
    const [{ pool }, planes] = [this, stack.map((kept) => kept.planes)];
    return new KeptPixels(
      pool,
      await pool.on(pool.idlest(), (worker) => worker.combine(model, planes)),
    );
  }

  close() {
    for (const thing of this.scope.open) thing.close();
  }
}
