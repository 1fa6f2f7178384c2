// Passes its `api` to the benchmark. The import is made here, because hosts serve their SDK only to a plugin's files.
export default {
  id: "bench-probe",
  name: "Benchmark probe",
  register(api) {
    globalThis.onBenchProbe({ api, sdk: (subpath) => import(`openclaw/plugin-sdk/${subpath}`) });
  },
};
