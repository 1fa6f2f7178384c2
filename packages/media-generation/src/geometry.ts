import { findNearest, type OptionNormalizer } from "./option-normalizer.ts";
import type { Geometry, GeometryLists, GeometrySupport } from "./types.ts";

/** Parses a size or a ratio into its two sides. Both are NaN for anything else. */
function parseSides(shape: string): [number, number] {
  const [, width, height] = /^\s*([\d.]+)\s*[x×*:]\s*([\d.]+)\s*$/i.exec(shape) ?? [];
  return [Number(width), Number(height)];
}

/** Returns the size or ratio in `shapes` whose aspect ratio is nearest. With `byArea`, the area breaks a tie. */
export function findNearestShape(
  requested: string,
  shapes: readonly string[],
  { byArea = false } = {},
): string | undefined {
  if (shapes.includes(requested)) return requested;
  const [width, height] = parseSides(requested);
  const getLogDistance = (a: number, b: number): number => Math.abs(Math.log(a / b));
  return findNearest(shapes, (shape) => {
    const [w, h] = parseSides(shape);
    return [getLogDistance(w / h, width / height), byArea ? getLogDistance(w * h, width * height) : 0];
  });
}

function toAspectRatio(size: string): string | undefined {
  const [width, height] = parseSides(size);
  const getCommonDivisor = (a: number, b: number): number => (b ? getCommonDivisor(b, a % b) : a);
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) return undefined;
  return `${width / getCommonDivisor(width, height)}:${height / getCommonDivisor(width, height)}`;
}

function parseLineCount(resolution: string): number {
  const [, number, unit] = /^\s*([\d.]+)([kp])\s*$/i.exec(resolution) ?? [];
  return Number(number) * (unit?.toLowerCase() === "k" ? 1000 : 1);
}

function findNearestResolution(requested: string, resolutions: readonly string[]): string | undefined {
  if (resolutions.includes(requested)) return requested;
  return findNearest(resolutions, (choice) => [
    Math.abs(parseLineCount(choice) - parseLineCount(requested)),
    -parseLineCount(choice),
  ]);
}

/** Snaps each value to the provider's list, and converts between size and ratio if it supports only one of them. */
export function normalizeGeometry(
  normalizer: OptionNormalizer<Geometry>,
  limits: GeometrySupport & GeometryLists,
): void {
  const { size, aspectRatio, resolution } = normalizer.options;
  const {
    supportsSize,
    supportsAspectRatio,
    supportsResolution,
    sizes = [],
    aspectRatios = [],
    resolutions = [],
  } = limits;

  if (size && !aspectRatio && !supportsSize && supportsAspectRatio)
    normalizer.change(
      "aspectRatio",
      aspectRatios.length ? findNearestShape(size, aspectRatios) : toAspectRatio(size),
      "size",
    );
  if (aspectRatio && !size && !supportsAspectRatio && supportsSize)
    normalizer.change("size", findNearestShape(aspectRatio, sizes), "aspectRatio");

  normalizer.keepIf("size", supportsSize);
  normalizer.keepIf("aspectRatio", supportsAspectRatio);
  normalizer.keepIf("resolution", supportsResolution);

  if (size && supportsSize && sizes.length) normalizer.change("size", findNearestShape(size, sizes, { byArea: true }));
  if (aspectRatio && supportsAspectRatio && aspectRatios.length)
    normalizer.change("aspectRatio", findNearestShape(aspectRatio, aspectRatios));
  if (resolution && supportsResolution && resolutions.length)
    normalizer.change("resolution", findNearestResolution(resolution, resolutions));
}
