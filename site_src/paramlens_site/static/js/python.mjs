// CPython as Pyodide builds it, started through its C API. Pyodide's own start-up goes on to set
// up JavaScript proxies, asyncio and a package manager: most of its time, and none of our needs.
/** @import { CPython } from "./types" */

/** Where Python looks for its standard library. */
const LIBRARY = "/lib/python313.zip";
const ENVIRONMENT = { PYTHONHOME: "/", PYTHONUTF8: "1", PYTHONDONTWRITEBYTECODE: "1" };

/**
 * @param {Promise<WebAssembly.Module>} wasm
 * @param {Promise<Uint8Array>} library A zip file of modules.
 * @param {Record<string, string>} [environment]
 */
export async function startPython(wasm, library, environment = {}) {
  const python = await instantiate(await wasm, { ...ENVIRONMENT, ...environment });
  python.FS.mkdirTree("/lib");
  python.FS.writeFile(LIBRARY, await library);
  python.HEAP32[python._Py_NoSiteFlag / 4] = 1;
  python._Py_InitializeEx(0);
  return python;
}

/** @param {WebAssembly.Module} wasm @param {object} environment @returns {Promise<CPython>} */
function instantiate(wasm, environment) {
  const marker = Symbol();
  /** @param {unknown} value */
  const is_sentinel = (value) => value === marker;
  const sentinel = { create_sentinel: () => marker, is_sentinel };
  return new Promise((resolve, reject) => {
    _createPyodideModule({
      noInitialRun: true,
      API: { config: {}, runtimeEnv: { IN_BROWSER: true, IN_BROWSER_WEB_WORKER: true } },
      preRun: [(/** @type {CPython} */ python) => Object.assign(python.ENV, environment)],
      /** @param {WebAssembly.Imports} imports @param {(...made: object[]) => void} done */
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(wasm, { ...imports, sentinel })
          .then((instance) => done(instance, wasm))
          .catch(reject);
      },
    }).then(resolve, reject);
  });
}

/**
 * A Python function from text to text.
 * @param {CPython} python @param {string} module @param {string} name
 * @returns {(text: string) => string}
 */
export function importFunction(python, module, name) {
  /** @param {number} result Null if Python raised an exception. */
  const checked = (result) => {
    if (result) return result;
    python._PyErr_Print();
    throw new Error("its library is damaged");
  };
  /** @param {string} text @param {(pointer: number) => number} use */
  const withCString = (text, use) => {
    const pointer = python.stringToNewUTF8(text);
    const result = use(pointer);
    python._free(pointer);
    return checked(result);
  };
  const found = withCString(module, python._PyImport_ImportModule);
  const callable = withCString(name, (key) => python._PyObject_GetAttrString(found, key));
  return (text) => {
    const argument = withCString(text, python._PyUnicode_FromString);
    const result = checked(python._PyObject_CallOneArg(callable, argument));
    const reply = python.UTF8ToString(checked(python._PyUnicode_AsUTF8(result)));
    python._Py_DecRef(argument);
    python._Py_DecRef(result);
    return reply;
  };
}
