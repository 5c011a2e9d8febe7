/** A file or setting cannot be used. The message gives the cause, to follow the file's name. */
export class InputError extends Error {
  override name = "InputError";
}

/** The same for Python, which words it. Only an error's name and message cross between workers. */
export class Refused extends Error {
  override name = "Refused";

  constructor(code: string, values: object = {}) {
    super(JSON.stringify({ code, values }));
  }
}

export const damaged = (error: string) => new Refused("core.damaged-picture", { error });

/** Whatever a decoder throws, the cause lies in the file or in its size. */
export function asInputError(error: unknown): Error {
  if (error instanceof InputError || error instanceof Refused) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof DOMException && /^Not(Readable|Found)Error$/.test(error.name))
    return new Refused("core.moved");
  if (/allocation failed|out of memory/i.test(message)) return new Refused("core.no-memory");
  // As each browser words a decoder's module that could not be fetched.
  if (/dynamically imported module|module script failed/i.test(message))
    return new Refused("core.reader-not-stored");
  return damaged(message);
}
