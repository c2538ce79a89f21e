// JupyterLite's kernel loads this module in place of Pyodide. It starts Pyodide, and installs the course.

const SLOW_MS = 60_000;
const AT_ONCE_MS = 1_000;
const NEEDS_MATPLOTLIB = /_chart\b|twentyone_widget(\.strategy| import \*)/;

export async function loadPyodide(options) {
  const { host } = new URL(options.indexURL);
  const advice = `Check your connection and reload the page. If that does not help, tell your
    teacher: this network may be blocking ${host}.`;
  const slowTimer = setTimeout(report, SLOW_MS, `Python is still loading. ${advice}`);
  try {
    const pyodide = await start(options);
    report("");
    return pyodide;
  } catch (error) {
    report(`Python could not load, so no cell can run. ${advice} (${error.message})`);
    throw error;
  } finally {
    clearTimeout(slowTimer);
  }
}

function report(trouble) {
  postMessage({ trouble });
}

async function start({ packages, ...options }) {
  const addressOf = (name) => options.indexURL + name;
  const [runtime, course] = await Promise.all([
    import(addressOf("pyodide.mjs")),
    download(new URL("packages.zip", import.meta.url), { cache: "no-cache" }),
    // If one of these two files is missing, Pyodide would wait for ever and say nothing.
    download(addressOf("pyodide.asm.wasm"), { method: "HEAD" }),
    download(addressOf("python_stdlib.zip"), { method: "HEAD" }),
  ]);
  const pyodide = await runtime.loadPyodide(options);
  // The coach imports NumPy in the middle of a click, when nothing can be downloaded.
  const numpy = "numpy" in pyodide.lockfile.packages ? ["numpy"] : [];
  await load(pyodide, [...packages, ...numpy]);
  pyodide.unpackArchive(await course.arrayBuffer(), "zip", {
    extractDir: pyodide.runPython("__import__('site').getsitepackages()[0]"),
  });
  pyodide.runPython("__import__('twentyone_site').join_ipython()");
  loadMatplotlibForCharts(pyodide);
  return pyodide;
}

async function download(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (!response?.ok) throw new Error(`${address} gave ${response?.status ?? "no answer"}`);
  return response;
}

async function load(pyodide, names) {
  const errors = [];
  await pyodide.loadPackage(names, { errorCallback: (message) => errors.push(message) });
  if (!names.every((name) => name in pyodide.loadedPackages) || errors.length) {
    throw new Error(errors.join(" "));
  }
}

// The kernel downloads what a cell imports, but not what the course imports on its behalf.
function loadMatplotlibForCharts(pyodide) {
  const loadImports = pyodide.loadPackagesFromImports;
  pyodide.loadPackagesFromImports = async (code) => {
    if (NEEDS_MATPLOTLIB.test(code)) await loadImports("import matplotlib");
    return loadImports(code);
  };
}

// input() is a request that the service worker holds open until the student answers, and a browser
// stops a service worker after some minutes. When that happens, ask the next service
// worker the same question. Give up after three requests in a row fail at once.
self.XMLHttpRequest = class extends XMLHttpRequest {
  open(method, address, ...rest) {
    this.address = String(address);
    super.open(method, address, ...rest);
  }

  send(body) {
    if (!this.address.endsWith("/api/stdin/kernel")) return super.send(body);
    const question = JSON.stringify({ ...JSON.parse(body), requestId: String(Math.random()) });
    for (let refusals = 0; refusals < 3; ) {
      const askedAt = Date.now();
      if (this.trySend(question)) return;
      refusals = Date.now() - askedAt < AT_ONCE_MS ? refusals + 1 : 0;
      super.open("POST", this.address, false);
    }
    throw new Error("no service worker answers");
  }

  // Send the question, wait, and return whether an answer came.
  trySend(question) {
    try {
      super.send(question);
      return "content" in JSON.parse(this.response);
    } catch {
      return false;
    }
  }
};
