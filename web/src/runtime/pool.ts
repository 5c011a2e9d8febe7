/** Shares the work out among the pixel workers. */
import { type Remote, transfer } from "comlink";
import type { Outputs } from "./inference";
import { memoryBudget } from "./pictures/limits";
import type { Pixels } from "./pixels.worker";
import type { Size, View } from "./views";

/** Several large scans at once would gain little, and take much memory. */
const MAX_OPEN_BYTES = 450e6;

export class Pool {
  private readonly pictures: number[];
  private readonly calls = new Map<Remote<Pixels>, number>();
  private openBytes = 0;
  private waiting: (() => void)[] = [];
  private lastId = 0;

  constructor(readonly workers: Remote<Pixels>[]) {
    this.pictures = workers.map(() => 0);
  }

  newId = () => ++this.lastId;

  /** The worker with the fewest calls under way. */
  idlest(): Remote<Pixels> {
    const calls = this.workers.map((worker) => this.calls.get(worker) ?? 0);
    return this.workers[calls.indexOf(Math.min(...calls))];
  }

  on<T>(worker: Remote<Pixels>, call: (worker: Remote<Pixels>) => Promise<T>): Promise<T> {
    const count = (step: number) => this.calls.set(worker, (this.calls.get(worker) ?? 0) + step);
    count(1);
    return call(worker).finally(() => count(-1));
  }

  async open(file: Blob, signal: AbortSignal): Promise<OpenPicture> {
    const place = this.pictures.indexOf(Math.min(...this.pictures));
    const [owner, id] = [this.workers[place], this.newId()];
    let reserved = 0;
    this.pictures[place]++;
    const close = async () => {
      this.pictures[place]--;
      this.openBytes -= reserved;
      for (const wake of this.waiting.splice(0)) wake();
      await owner.close(id);
    };
    try {
      const { size, hold, bytes } = await owner.open(id, file);
      while (
        this.openBytes > 0 &&
        this.openBytes + bytes > Math.min(MAX_OPEN_BYTES, memoryBudget())
      ) {
        await new Promise<void>((wake) => this.waiting.push(wake));
      }
      reserved = Math.ceil(bytes);
      this.openBytes += reserved;
      if (hold) await owner.hold(id);
      return new OpenPicture(this.workers, owner, id, size, !hold, signal, close);
    } catch (error) {
      await close();
      throw error;
    }
  }
}

export class OpenPicture {
  constructor(
    private readonly workers: Remote<Pixels>[],
    private readonly owner: Remote<Pixels>,
    private readonly id: number,
    readonly size: Size,
    readonly streamed: boolean,
    private readonly signal: AbortSignal,
    readonly close: () => Promise<void>,
  ) {}

  prepare = (regions: string) => this.owner.prepare(this.id, JSON.parse(regions));
  take = (view: string) => this.owner.take(this.id, JSON.parse(view));

  /** With a model's name, its outputs for each view. Without, each view as a JPEG. */
  async run(model: string | null, json: string) {
    const views: View[] = JSON.parse(json);
    this.signal.throwIfAborted();
    if (views.length <= 2) return this.owner.takeAndUse(this.id, model, views);
    await this.owner.prepare(
      this.id,
      views.map((view) => view.region),
    );
    const results: (Outputs | ArrayBuffer)[] = [];
    const queue = views.entries();
    // Two lanes per worker, so that its next view is taken while it works on the last.
    const lanes = [...this.workers, ...this.workers].map(async (worker) => {
      for (const [place, view] of queue) {
        this.signal.throwIfAborted();
        const grey = await this.owner.take(this.id, view);
        results[place] = await worker.use(model, transfer(grey, [grey.data.buffer]));
      }
    });
    await Promise.all(lanes);
    return results;
  }
}
