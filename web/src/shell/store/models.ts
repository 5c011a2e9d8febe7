/** The user's own releases. */
import { atomically, db } from "./db";
import { type Bytes, getPart, partsOf, putPart } from "./parts";

export const ownModels = async () =>
  (await db.models.toArray()).map(({ id, changed, metadata }) => ({
    ...{ id, changed },
    read: async () => ({
      metadata: JSON.parse(metadata),
      graph: (await getPart(id, "graph")) as Bytes,
    }),
  }));

export const addModel = (id: string, metadata: string, graph: Bytes) =>
  atomically(() =>
    Promise.all([
      db.models.put({ id, changed: Date.now(), metadata }),
      putPart(id, "graph", graph),
    ]),
  );

export const deleteModel = (id: string) =>
  atomically(() => Promise.all([db.models.delete(id), partsOf(id).delete()]));
