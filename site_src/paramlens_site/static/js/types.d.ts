/** A link's parameters, in the order in which they were last edited. Values are raw text. */
export type Params = Map<string, string>;

export interface Field {
  text: string;
  /** A slider's values, separated by spaces, and the index of the current one. */
  stops?: string;
  at?: number;
  /** On a setting that can follow others: what it would follow, and whether it does. */
  rule?: string;
  follows?: boolean;
}

/** What paramlens/hosts/page/view.py returns. Slots and flips are HTML that it escaped. */
export interface View {
  link: string;
  total: string;
  /** The preset to show as chosen; empty for a custom shape. */
  size: string;
  slots: Record<string, string>;
  /** Each part's rows, for the comment that names it in the table slot. */
  tensors?: Record<string, string>;
  flips: Record<string, string>;
  /** On a slider's stop: the link of the model that its flips are measured from. */
  since?: string;
  fields: Record<string, Field>;
}

/** Plain text, which may quote whatever was typed or linked. */
export interface Problem {
  key: string;
  message: string;
  fixes: { key: string; text: string; label: string }[];
}

/** What paramlens/hosts/page/panels returns: HTML, or the plain text of why there is no body. */
export interface Panel {
  controls: string;
  body?: string;
  problem?: string;
}

/** What paramlens/hosts/page/share.py returns: plain text and an SVG file, or why not. */
export interface Share {
  link: string;
  embed: string;
  snippet: string;
  svg: string;
  title: string;
  alt: string;
  filename: string;
  problem?: string;
}

/** An embed's figure as its author saved it. Its one panel is wide, then narrow. */
export interface Saved {
  view: View;
  panels: Panel[];
}

/** Where a figure's state lives. */
export interface Store {
  /** Give the figure its state, now and whenever something else changes it. */
  connect(figure: import("./figure.js").Figure): void;
  /** Keep the figure's new state. Records with the same `step` are one action of the reader's. */
  record(link: string, step: number): void;
}

/** See paramlens_site/stops.py. Keys are links with their parameters sorted. */
export interface Drawn {
  /** From each way to spell a model to its place in `views`. */
  links: Record<string, number>;
  views: View[];
  /** Wide, then narrow, by the model with `view` and its options. */
  panels: Record<string, Panel[]>;
}

/** What a figure draws with. */
export interface Resources {
  /** The addresses of the engine's scripts; none if they are in the page. */
  payloads: Record<string, string>;
  stops: import("./stops.js").Stops;
  /**
   * Add to `stops` those that may have this model: its views, those of its sliders if `purpose` is
   * "slider", or the panel that `purpose` names. Nothing if the build drew none.
   */
  load(model: Params, purpose?: string, options?: Pairs): Promise<unknown> | undefined;
  /** Whether the figure's controls lead to stops alone, so that it never needs the engine. */
  hasEveryStop?: boolean;
}

/** Bytes of a file, up to but not including `end`. */
export interface Slice {
  name: string;
  start: number;
  end: number;
}

/** See paramlens/sources/hub/exchange.py. */
export interface Get {
  url: string;
  range: string;
  most: number;
}

/** What paramlens/hosts/page/opening.py needs before it can go on. */
export interface Step {
  doing: string;
  slices?: Slice[];
  gets?: Get[];
}

/** A slice with its file's size, a response, or a failure. */
export interface Fetched {
  body?: Blob;
  size?: number;
  missing?: boolean;
  status?: number;
  headers?: Record<string, string>;
  timedOut?: boolean;
}

export type Extra = "tensors";
type Pairs = [string, string][];

export type Request =
  | { kind: "view"; wanted: Pairs; good: Pairs; slid: string[]; changed: string[]; extras: Extra[] }
  | { kind: "config"; base64: string }
  | { kind: "open"; ticket: number; hub?: string; names?: string[] }
  // The bodies are attached end to end, and each answer has its `length`.
  | { kind: "open"; ticket: number; answers: Omit<Fetched, "body">[]; attached: ArrayBuffer }
  | { kind: "panel"; name: string; wanted: Pairs; options: Pairs; narrow: boolean }
  | { kind: "share"; wanted: Pairs }
  | { kind: "extras"; wanted: Pairs; extras: Extra[] };

/** With problems, the view is of as much of the wanted model as is valid. */
export interface Reply extends Pick<View, Extra> {
  view?: View;
  problems?: Problem[];
  /** Plain text: what the link says that was ignored. */
  notice?: string;
  link?: string;
  step?: Step;
  panel?: Panel;
  share?: Share;
}

export type ToWorker =
  { payload: string; packed: string } | { request: string; attached?: ArrayBuffer };
export type FromWorker =
  { ready: true } | { working: true } | { needs: string } | { reply: string } | { failure: string };

/** What paramlens_site/gallery.py says of a preset. `strip` is HTML; the rest is plain text. */
export interface Preset extends Record<PresetText, string> {
  /** Its label among the sizes of its series. */
  button: string;
  isLanguage: boolean;
}
type PresetText =
  "name" | "title" | "size" | "credit" | "keywords" | "strip" | "series" | "publisher";

export interface Catalogue {
  models: Preset[];
  /** Their names as the gallery lists them, and how many of those it shows at first. */
  order: string[];
  featured: number;
  types: string[];
}

/** What the build leaves in the page. The single-file page has no assets. */
export interface Prepared {
  assets: {
    payloads?: Record<string, string>;
    catalogue?: string;
    /** DOMPurify's script. */
    sanitizer?: string;
    /** More stops for these presets: see `slider_script`. No path if the page holds them. */
    sliders: { names: string[]; path: string };
    /** A script for each name, for links with only these keys. */
    gallery?: {
      folder: string;
      subfolder: string;
      names: string[];
      keys: string[];
      panels: string[];
      /** As "panel/name": those that have a script for each state. */
      apart: string[];
    };
  };
  stops: Drawn;
  /** Those that the first figure does not need. */
  styles: string;
}

/** The Emscripten module. A function with an underscore is C's, and takes and gives addresses. */
export interface CPython extends Record<CName, (...values: number[]) => number> {
  _Py_NoSiteFlag: number;
  stringToNewUTF8(text: string): number;
  UTF8ToString(address: number): string;
  HEAP32: Int32Array;
  ENV: Record<string, string>;
  FS: {
    writeFile(path: string, bytes: Uint8Array): void;
    unlink(path: string): void;
    mkdirTree(path: string): void;
    chdir(path: string): void;
    mount(kind: unknown, options: object, path: string): void;
    filesystems: { NODEFS: unknown };
  };
}
type CName =
  | `_Py_${"InitializeEx" | "DecRef"}`
  | `_PyObject_${"GetAttrString" | "CallOneArg"}`
  | `_PyUnicode_${"FromString" | "AsUTF8"}`
  | "_PyImport_ImportModule"
  | "_PyRun_SimpleString"
  | "_PyErr_Print"
  | "_free";

declare global {
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
  /** Only once saved.js has loaded it. */
  var DOMPurify: {
    isSupported: boolean;
    sanitize(html: string, config: object): string;
    addHook(
      name: "uponSanitizeAttribute",
      hook: (
        node: Element,
        attribute: { attrName: string; attrValue: string; keepAttr: boolean },
      ) => void,
    ): void;
  };
  var paramlensPayloads: Record<string, string> | undefined;
  var paramlensCatalogue: Catalogue | undefined;
  /** Packed, until prepared.js takes them. */
  var paramlensStops: string[] | undefined;
  var paramlensEngine: import("./engine.js").Engine | undefined;
  /** main.js, which the build wraps in this function, with `prepared`. */
  var paramlensStart: (() => void) | undefined;
  const prepared: Prepared;
  /** The build defines this around article.js. */
  const payloadPaths: Record<string, string>;
  function _createPyodideModule(settings: object): Promise<CPython>;
}
