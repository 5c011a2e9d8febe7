/** A file cannot be used. The message gives the cause, to follow the file's name. */
export class InputError extends Error {
  override name = "InputError";
}

export const damaged = (detail: string) => new InputError(`it is damaged or cut short (${detail})`);

/** Whatever a decoder throws, the cause lies in the file or in its size. */
export function asInputError(error: unknown): Error {
  if (error instanceof InputError) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof DOMException && /^Not(Readable|Found)Error$/.test(error.name)) {
    return new InputError("it could not be read. It may have been moved or changed");
  }
  if (/allocation failed|out of memory/i.test(message)) {
    return new InputError("there is not enough memory to open it. Scan a smaller area");
  }
  // As each browser words a decoder's module that could not be fetched.
  if (/dynamically imported module|module script failed/i.test(message)) {
    return new InputError("the part of the app that reads it is not stored yet. Go online first");
  }
  return damaged(message);
}
