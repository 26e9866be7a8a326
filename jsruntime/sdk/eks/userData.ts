// What a node reads as it boots, in order to join its cluster.
import { derive, sortKeys } from "../awsx/component";
import { Buffer } from "../node/buffer";
import type { Input, Output, Unwrap } from "../pulumi/output";
import type { Assembly } from "./assembly";
import type { Image } from "./images";

export interface Taint {
  value?: Input<string>;
  effect: Input<string>;
}

export interface NodeadmOptions {
  contentType: Input<string>;
  content: Input<string>;
}

export interface BootOptions {
  labels?: Input<Record<string, Input<string>>>;
  taints?: Input<Record<string, Input<Taint>>>;
  kubeletExtraArgs?: Input<string>;
  /** More parts for the user data of AL2023. */
  nodeadmExtraOptions?: Input<Input<NodeadmOptions>[]>;
  /** A script for AL2023 to run as it boots. */
  nodeUserData?: Input<string>;
  bottlerocketSettings?: Input<object>;
}

type Boot = Unwrap<BootOptions>;

interface Membership {
  name: string;
  endpoint: string;
  certificate: string;
  network?: { ipFamily?: string; serviceIpv4Cidr?: string; serviceIpv6Cidr?: string };
}

export const base64 = (text: unknown): Output<string> =>
  derive(text, (known: string) => Buffer.from(known).toString("base64"));

/** Returns user data in base64, as a launch template takes it. */
export function userData(a: Assembly, image: Output<Image>, cluster: any, options: BootOptions): Output<string> {
  const { labels, taints, kubeletExtraArgs, nodeadmExtraOptions, nodeUserData, bottlerocketSettings } = options;
  // This is apart from the text, which is unknown until the cluster exists, so that a first preview finds the mistake.
  const system = derive(image, (known: Image) => {
    const foreign =
      known.system === "AL2023" ? { bottlerocketSettings } : { kubeletExtraArgs, nodeadmExtraOptions, nodeUserData };
    const [misplaced] = Object.entries(foreign).find(([, value]) => value !== undefined) ?? [];
    return misplaced ? a.refuse(`${misplaced} has no meaning for ${known.system}`) : known.system;
  });
  const membership = {
    name: cluster.name,
    endpoint: cluster.endpoint,
    certificate: cluster.certificateAuthority.data,
    network: cluster.kubernetesNetworkConfig,
  };
  const boot = { labels, taints, kubeletExtraArgs, nodeadmExtraOptions, nodeUserData, bottlerocketSettings };
  return base64(
    derive([system, membership, boot], ([os, member, known]) =>
      (os === "AL2023" ? nodeadm : bottlerocket)(member, known),
    ),
  );
}

function kubeletFlags({ kubeletExtraArgs = "", labels = {}, taints = {} }: Boot): string[] {
  const list = (flag: string, items: string[]) => (items.length > 0 ? [`--${flag}=${items.toSorted().join(",")}`] : []);
  return [
    ...kubeletExtraArgs.split(/\s+/).filter(Boolean),
    ...list(
      "node-labels",
      Object.entries(labels).map(([key, value]) => `${key}=${value}`),
    ),
    ...list(
      "register-with-taints",
      Object.entries(taints).map(([key, { value, effect }]) => `${key}${value ? `=${value}` : ""}:${effect}`),
    ),
  ];
}

function nodeadm({ name, endpoint, certificate, network }: Membership, boot: Boot): string {
  const quote = JSON.stringify;
  const config = [
    "apiVersion: node.eks.aws/v1alpha1",
    "kind: NodeConfig",
    "spec:",
    "  cluster:",
    `    name: ${quote(name)}`,
    `    apiServerEndpoint: ${quote(endpoint)}`,
    `    certificateAuthority: ${quote(certificate)}`,
    `    cidr: ${quote(network?.ipFamily === "ipv6" ? network.serviceIpv6Cidr : network?.serviceIpv4Cidr)}`,
    "  kubelet:",
    `    flags: ${quote(kubeletFlags(boot))}`,
  ];
  const parts = [
    { contentType: "application/node.eks.aws", content: config.join("\n") },
    ...(boot.nodeadmExtraOptions ?? []),
  ];
  if (boot.nodeUserData) {
    parts.push({ contentType: "text/x-shellscript", content: boot.nodeUserData });
  }
  const boundary = "cairn-node-part";
  const body = parts
    .map(({ contentType, content }) => `--${boundary}\nContent-Type: ${contentType}\n\n${content}\n`)
    .join("");
  return `MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="${boundary}"\n\n${body}--${boundary}--\n`;
}

/** Bottlerocket works out the address of the cluster's DNS by itself. */
function bottlerocket(
  { name, endpoint, certificate }: Membership,
  { labels, taints = {}, bottlerocketSettings }: Boot,
): string {
  const own: any = bottlerocketSettings ?? {};
  const kubernetes = {
    "cluster-name": name,
    "api-server": endpoint,
    "cluster-certificate": certificate,
    "node-labels": labels,
    "node-taints": Object.fromEntries(
      Object.entries(taints).map(([key, { value = "", effect }]) => [key, [`${value}:${effect}`]]),
    ),
    ...own.settings?.kubernetes,
  };
  return `${assignments(sortKeys({ ...own, settings: { ...own.settings, kubernetes } })).join("\n")}\n`;
}

/** Writes an object as TOML, with a dotted key for each value. */
function assignments(table: object, prefix = ""): string[] {
  return Object.entries(table).flatMap(([key, value]) => {
    const path = prefix + (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));
    if (value === undefined || value === null) {
      return [];
    }
    return typeof value === "object" && !Array.isArray(value)
      ? assignments(value, `${path}.`)
      : `${path} = ${inline(value)}`;
  });
}

function inline(value: any): string {
  if (Array.isArray(value)) {
    return `[${value.map(inline).join(", ")}]`;
  }
  return typeof value === "object" ? `{ ${assignments(value).join(", ")} }` : JSON.stringify(value);
}
