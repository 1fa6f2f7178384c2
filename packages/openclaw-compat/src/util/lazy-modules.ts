/** Memoizes `importer`. `peek` returns the import if it has started, and `clear` forgets it. */
export function createLazyRuntimeModule<Module>(importer: () => Promise<Module>) {
  let loading: Promise<Module> | undefined;
  function loadModule(): Promise<Module> {
    loading ??= importer();
    return loading;
  }
  function clear(): void {
    loading = undefined;
  }
  return Object.assign(loadModule, { clear, peek: () => loading });
}

export function createLazyRuntimeNamedExport<Module, Key extends keyof Module>(
  importer: () => Promise<Module>,
  key: Key,
): () => Promise<Module[Key]> {
  return createLazyRuntimeModule(async () => (await importer())[key]);
}

export { createLazyRuntimeModule as createLazyCliRuntimeLoader };

export const createLazyRuntimeSurface = <Module, Surface>(
  importer: () => Promise<Module>,
  select: (module: Module) => Surface,
) => createLazyRuntimeModule(async () => select(await importer()));

type Method = (...args: unknown[]) => unknown;

export function createLazyRuntimeMethod<Surface>(
  loadModule: () => Promise<Surface>,
  select: (surface: Surface) => Method,
): Method {
  return async (...args) => select(await loadModule())(...args);
}

export const createLazyRuntimeMethodBinder =
  <Surface>(loadModule: () => Promise<Surface>) =>
  (select: (surface: Surface) => Method) =>
    createLazyRuntimeMethod(loadModule, select);
