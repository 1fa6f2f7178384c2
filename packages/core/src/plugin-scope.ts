/** The calling plugin's identity. `forPlugin` binds it once, and no argument can change it. */
export interface PluginScope {
  readonly id: string;
  /** Granted by the operator. It is policy, not a sandbox. */
  readonly trusted?: boolean;
}
