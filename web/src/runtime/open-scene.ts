/** The core worker's handles on colour pixels. `beelens/browser/scenes.py` calls them. */
import { type Remote, transfer } from "comlink";
import type { Outputs } from "./inference";
import type { Origin } from "./pictures/scene";
import type { Pixels } from "./pixels.worker";
import type { Pool } from "./pool";
import type { Grey, Size, View } from "./views";

/** What one job has open. It is all closed when the job ends, however it ends. */
export interface Scope {
  pool: Pool;
  signal: AbortSignal;
  open: Set<{ close(): void }>;
}

/** A view that is held here, so that any worker can be given it. */
export class KeptPixels {
  readonly size: Size;

  constructor(
    private readonly pool: Pool,
    public planes: Grey[],
  ) {
    this.size = [planes[0].width, planes[0].height];
  }

  jpeg = () =>
    this.pool.on<unknown>(this.pool.idlest(), (worker) => worker.use(null, ...this.planes));

  close() {
    this.planes = [];
  }
}

/** It goes to whichever worker has least to do when it is first used, and stays there. */
export class OpenScene {
  private readonly id: number;
  private owner?: Remote<Pixels>;

  constructor(
    private readonly scope: Scope,
    private origin: Origin | undefined,
    public size: Size = [0, 0],
  ) {
    this.id = scope.pool.newId();
    scope.open.add(this);
  }

  private async ask<T>(question: (owner: Remote<Pixels>, origin?: Origin) => Promise<T>) {
    const { origin, scope } = this;
    scope.signal.throwIfAborted();
    if (!scope.open.has(this)) throw new Error("the scene is closed");
    this.origin = undefined;
    this.owner ??= scope.pool.idlest();
    if (origin && "frame" in origin && "data" in origin.frame) {
      transfer(origin, [origin.frame.data.buffer]);
    }
    return scope.pool.on(this.owner, (owner) => question(owner, origin));
  }

  /** Decodes it now. If that fails, it is closed. */
  async decode(): Promise<this> {
    try {
      this.size = await this.ask((owner, origin) => owner.sceneSize(this.id, origin));
      return this;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  private take = (view: View) =>
    this.ask((owner, origin) => owner.takeColour(this.id, origin, view));

  private use = (model: string | null, view: View) =>
    this.ask<unknown>((owner, origin) => owner.useColour(this.id, origin, model, view));

  async run(model: string, json: string): Promise<Outputs[]> {
    const [views, { pool }] = [JSON.parse(json) as View[], this.scope];
    if (views.length === 1) return [(await this.use(model, views[0])) as Outputs];
    const results: Outputs[] = [];
    const queue = views.entries();
    const lanes = pool.workers.map(async (lane) => {
      for (const [place, view] of queue) {
        const planes = await this.take(view);
        results[place] = await pool.on(lane, (worker) => worker.infer(model, [planes]));
      }
    });
    await Promise.all(lanes);
    return results;
  }

  keep = async (view: string) => new KeptPixels(this.scope.pool, await this.take(JSON.parse(view)));
  read = async (view: string) => (await this.take(JSON.parse(view))).map((plane) => plane.data);
  jpeg = (view: string) => this.use(null, JSON.parse(view));

  close() {
    this.origin = undefined;
    if (this.scope.open.delete(this)) this.owner?.close(this.id);
  }
}
