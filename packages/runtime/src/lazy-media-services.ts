import { lazy, type PluginScope } from "@oc/core";
import { createLazyObject, createLazyService, loadModule } from "./lazy-service.ts";
import type { MediaServices, MediaServicesDeps } from "./media-services.ts";
import type { PluginRuntime } from "./types.ts";

type PluginMembers = Pick<
  PluginRuntime,
  "tts" | "mediaUnderstanding" | "webSearch" | `${"image" | "video" | "music"}Generation`
>;

interface LazyMediaServices {
  services: MediaServices;
  forPlugin(scope: PluginScope): PluginMembers;
  close(): Promise<void>;
}

/** Loads the four services and their providers on first use, because most hosts never call them. */
export function createLazyMediaServices(deps: MediaServicesDeps): LazyMediaServices {
  const loaded = createLazyService(() => {
    const services = loadModule("#media-services").createMediaServices(deps);
    const close = async (): Promise<void> =>
      void (await Promise.all(Object.values(services).map((service) => service.close())));
    return { ...services, close };
  });

  return {
    services: {
      tts: createLazyObject(() => loaded.tts),
      mediaUnderstanding: createLazyObject(() => loaded.mediaUnderstanding),
      mediaGeneration: createLazyObject(() => loaded.mediaGeneration),
      webSearch: createLazyObject(() => loaded.webSearch),
    },
    forPlugin(scope) {
      const getGeneration = lazy(() => loaded.mediaGeneration.forPlugin());
      return {
        tts: createLazyObject(() => loaded.tts.forPlugin()),
        mediaUnderstanding: createLazyObject(() => loaded.mediaUnderstanding.forPlugin(scope)),
        imageGeneration: createLazyObject(() => getGeneration().imageGeneration),
        videoGeneration: createLazyObject(() => getGeneration().videoGeneration),
        musicGeneration: createLazyObject(() => getGeneration().musicGeneration),
        webSearch: createLazyObject(() => loaded.webSearch.forPlugin()),
      };
    },
    close: loaded.close,
  };
}
