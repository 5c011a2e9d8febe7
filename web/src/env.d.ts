/** A hash of the Python core that this build runs. */
declare const CORE_REVISION: string;

/** The stems of the models that come with it. */
declare const SHIPPED: string[];

interface Navigator {
  /** In GiB. Only Chromium tells. */
  readonly deviceMemory?: number;
}

declare module "libheif-js/libheif-wasm/libheif-bundle.mjs" {
  interface HeifImage {
    get_width(): number;
    get_height(): number;
    is_primary(): boolean;
    display(target: ImageData, done: (result: ImageData | null) => void): void;
    free(): void;
  }
  export default function load(): {
    HeifDecoder: new () => { decode(bytes: Uint8Array): HeifImage[] };
  };
}
