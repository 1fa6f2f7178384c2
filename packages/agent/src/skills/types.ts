import type { Config } from "@oc/config";

/** What a skill requires of the host. An empty list requires nothing. */
export interface SkillRequirements {
  /** Values of `process.platform`, of which one must match. */
  os: string[];
  env: string[];
  bins: string[];
  anyBins: string[];
  /** Dotted config paths. */
  config: string[];
}

/** The frontmatter of a `SKILL.md`. */
export interface SkillMetadata {
  name: string;
  description: string;
  /** `false` with `disable-model-invocation: true`. */
  isModelInvocable: boolean;
  /** `false` with `user-invocable: false`. */
  isUserInvocable: boolean;
  requirements: SkillRequirements;
}

/** A directory with a valid `SKILL.md`. */
export interface Skill extends SkillMetadata {
  /** The real path of `SKILL.md`. */
  path: string;
  /** The real path of the skill's directory. */
  directory: string;
}

/** Selects the skills of one turn. */
export interface SkillQuery {
  config: Config;
  agentId: string;
  /** Default: the agent's workspace. */
  workspaceDir?: string;
  /** Narrows the agent's allow list. An empty list allows none. */
  skillFilter?: readonly string[];
}
