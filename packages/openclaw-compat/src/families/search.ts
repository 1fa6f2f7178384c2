// Web search provider plugins.
import type { SdkContext } from "../sdk-context.ts";
import { createSearchEndpoints } from "../search/endpoints.ts";
import { createSearchCache } from "../search/results.ts";

export { readResponseText, throwWebSearchApiError } from "../search/endpoints.ts";
export * from "../search/filters.ts";
export {
  buildSearchCacheKey,
  externalContentStamp,
  normalizeCacheKey,
  readCache,
  resolveSiteName,
  truncateSanitizedExternalContent,
  truncateText,
  wrapExternalContent,
  wrapWebContent,
  writeCache,
} from "../search/results.ts";
export * from "../search/settings.ts";

export function bindExports({ runtime: { media } }: SdkContext) {
  return { ...createSearchCache(), ...createSearchEndpoints(media.guardedFetch) };
}
