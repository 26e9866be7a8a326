// Who may use a cluster. Everything is an access entry: Cairn never connects to the cluster, so it cannot write the
// aws-auth ConfigMap.
import { shortHash } from "../awsx/component";
import type { Input } from "../pulumi/output";
import type { Assembly, Tags } from "./assembly";
import { policyArn } from "./serviceRole";

export const AuthenticationMode = {
  Api: "API",
  ApiAndConfigMap: "API_AND_CONFIG_MAP",
  ConfigMap: "CONFIG_MAP",
  API: "API",
  API_AND_CONFIG_MAP: "API_AND_CONFIG_MAP",
  CONFIG_MAP: "CONFIG_MAP",
} as const;
export type AuthenticationMode = (typeof AuthenticationMode)[keyof typeof AuthenticationMode];

export const AccessEntryType = {
  Standard: "STANDARD",
  FargateLinux: "FARGATE_LINUX",
  EC2Linux: "EC2_LINUX",
  EC2Windows: "EC2_WINDOWS",
  EC2: "EC2",
  STANDARD: "STANDARD",
  FARGATE_LINUX: "FARGATE_LINUX",
  EC2_LINUX: "EC2_LINUX",
  EC2_WINDOWS: "EC2_WINDOWS",
} as const;
export type AccessEntryType = (typeof AccessEntryType)[keyof typeof AccessEntryType];

export interface AccessPolicyAssociation {
  policyArn: Input<string>;
  accessScope: Input<{ type: Input<string>; namespaces?: Input<Input<string>[]> }>;
}

export interface AccessEntry {
  principalArn: Input<string>;
  type?: Input<AccessEntryType>;
  username?: Input<string>;
  kubernetesGroups?: Input<Input<string>[]>;
  accessPolicies?: Record<string, AccessPolicyAssociation>;
  tags?: Tags;
}

interface Mapping {
  username: Input<string>;
  /** system:masters becomes the access policy for administrators. AWS allows no other system: group. */
  groups: string[];
}

export interface RoleMapping extends Mapping {
  roleArn: Input<string>;
}

export interface UserMapping extends Mapping {
  userArn: Input<string>;
}

export function checkMode(a: Assembly, mode: AuthenticationMode = "API_AND_CONFIG_MAP"): AuthenticationMode {
  a.plain({ authenticationMode: mode });
  if (mode === "CONFIG_MAP") {
    a.refuse(
      "authenticationMode CONFIG_MAP is not available in Cairn, which cannot write the aws-auth ConfigMap: " +
        "use API or API_AND_CONFIG_MAP",
    );
  }
  return mode === "API" || mode === "API_AND_CONFIG_MAP"
    ? mode
    : a.refuse(`authenticationMode "${mode}" is not one of API, API_AND_CONFIG_MAP`);
}

/** Returns the entries that grant what mappings would in aws-auth. An entry is named after its ARN if that is plain. */
export function mappedEntries(
  a: Assembly,
  kind: "role" | "user",
  mappings: (RoleMapping | UserMapping)[] = [],
): [string, AccessEntry][] {
  a.plain({ [`${kind}Mappings`]: mappings });
  return mappings.map((mapping: any, i) => {
    const within = `${kind}Mappings[${i}]`;
    a.only(mapping, [`${kind}Arn`, "username", "groups"], within);
    const { [`${kind}Arn`]: principalArn, username, groups = [] } = mapping;
    for (const group of [groups].flat()) {
      a.plain({ [`${within}.groups`]: group });
      if (group.startsWith("system:") && group !== "system:masters") {
        a.refuse(`${within}: an access entry cannot have the group ${group}. For a role of nodes, use instanceRoles`);
      }
    }
    if (typeof username === "string" && /^(system|eks|aws|amazon|iam):/.test(username)) {
      a.refuse(`${within}: AWS reserves the start of the username ${username}`);
    }
    const entry: AccessEntry = {
      principalArn,
      username,
      kubernetesGroups: groups.filter((group: string) => group !== "system:masters"),
    };
    if (groups.includes("system:masters")) {
      entry.accessPolicies = {
        admin: { policyArn: policyArn(a, "eks", "AmazonEKSClusterAdminPolicy"), accessScope: { type: "cluster" } },
      };
    }
    return [`${kind}Mapping-${typeof principalArn === "string" ? shortHash(principalArn) : i}`, entry];
  });
}

export function grant(a: Assembly, clusterName: Input<string>, key: string, given: AccessEntry): any {
  a.only(
    given,
    ["principalArn", "type", "username", "kubernetesGroups", "accessPolicies", "tags"],
    `accessEntries.${key}`,
  );
  const { username, accessPolicies = {}, ...own } = given;
  a.plain({ [`accessEntries.${key}.accessPolicies`]: accessPolicies });
  const entry = a.add("eks.AccessEntry", key, { ...own, clusterName, userName: username });
  for (const [name, association] of Object.entries(accessPolicies)) {
    a.only(association, ["policyArn", "accessScope"], `accessEntries.${key}.accessPolicies.${name}`);
    a.add(
      "eks.AccessPolicyAssociation",
      `${key}-${name}`,
      { ...association, clusterName, principalArn: entry.principalArn },
      { parent: entry },
    );
  }
  return entry;
}
