/** Stores one JSON text for each device id. All pairing rules are implemented above this port. */
export interface DeviceAdapter {
  /** Returns the device's text, or `undefined` if it has none. */
  read(deviceId: string): Promise<string | undefined>;
  /** Every device, in order of id. */
  list(): Promise<{ deviceId: string; json: string }[]>;
  /** Atomically replaces the text if it equals `expected`, and returns whether it did. `undefined` means absent. */
  swap(deviceId: string, expected: string | undefined, next: string | undefined): Promise<boolean>;
}
