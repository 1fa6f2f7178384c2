import { exceedsBytes } from "../values/strings.ts";
import { createInvalidInputError, InputError } from "./errors.ts";

const DEFAULT_LIMITS = { maxBytes: 65_536, maxDepth: 64 };

/**
 * Serializes a value that a JSON round trip leaves unchanged. `name` identifies it in errors. Throws `INVALID_INPUT`
 * for anything that JSON would drop or coerce, and `LIMIT_EXCEEDED` beyond `limits`: 65,536 bytes and 64 levels.
 */
export function stringifyStrict(name: string, value: unknown, limits: typeof DEFAULT_LIMITS = DEFAULT_LIMITS): string {
  const validator = new StrictJsonValidator(name, limits);
  validator.visit(value);
  const json = JSON.stringify(value);
  if (exceedsBytes(json, limits.maxBytes)) throw validator.createTooLargeError();
  return json;
}

class StrictJsonValidator {
  readonly #name: string;
  readonly #limits: typeof DEFAULT_LIMITS;
  readonly #ancestors: object[] = [];
  readonly #path: (string | number)[] = [];
  /** A lower bound on the serialized size, which ends the traversal of a huge value early. */
  #size = 0;

  constructor(name: string, limits: typeof DEFAULT_LIMITS) {
    this.#name = name;
    this.#limits = limits;
  }

  visit(value: unknown): void {
    if (this.#path.length > this.#limits.maxDepth) {
      throw new InputError("LIMIT_EXCEEDED", `${this.#name} is nested more than ${this.#limits.maxDepth} levels deep`);
    }
    this.#addSize(typeof value === "string" ? value.length + 2 : 1);
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
    if (typeof value !== "object")
      throw this.#createUnsupportedError(typeof value === "number" ? String(value) : typeof value);
    if (this.#ancestors.includes(value)) throw this.#createUnsupportedError("a circular reference");

    this.#ancestors.push(value);
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === Object.prototype) this.#visitObject(value);
    else if (prototype === Array.prototype && Array.isArray(value)) this.#visitArray(value);
    else throw this.#createUnsupportedError("not a plain object or array");
    this.#ancestors.pop();
  }

  createTooLargeError(): InputError {
    return new InputError("LIMIT_EXCEEDED", `${this.#name} is larger than ${this.#limits.maxBytes} bytes as JSON`);
  }

  #visitObject(object: object): void {
    for (const key of Reflect.ownKeys(object)) {
      if (typeof key === "symbol") throw this.#createUnsupportedError("an object with a symbol key");
      this.#addSize(key.length);
      this.#visitProperty(object, key);
    }
  }

  #visitArray(array: unknown[]): void {
    for (let index = 0; index < array.length; index++) this.#visitProperty(array, index);
    if (Reflect.ownKeys(array).length > array.length + 1)
      throw this.#createUnsupportedError("an array with extra properties");
  }

  #visitProperty(container: object, key: string | number): void {
    const property = Object.getOwnPropertyDescriptor(container, key);
    this.#path.push(key);
    if (!property) throw this.#createUnsupportedError("a hole in an array");
    if (!property.enumerable || !("value" in property))
      throw this.#createUnsupportedError("a getter or a hidden property");
    this.visit(property.value);
    this.#path.pop();
  }

  #addSize(bytes: number): void {
    this.#size += bytes;
    if (this.#size > this.#limits.maxBytes) throw this.createTooLargeError();
  }

  #createUnsupportedError(description: string): InputError {
    return createInvalidInputError(
      `${[this.#name, ...this.#path].join(".")} is ${description}, which JSON cannot store`,
    );
  }
}
