// Where a VPC's subnets go. The addresses must be exactly Pulumi's, since a subnet that moves is replaced.

export const SubnetType = { Public: "Public", Private: "Private", Isolated: "Isolated", Unused: "Unused" } as const;
export type SubnetType = keyof typeof SubnetType;

export const SubnetAllocationStrategy = {
  Legacy: "Legacy",
  Auto: "Auto",
  AutoMerge: "AutoMerge",
  Exact: "Exact",
} as const;
export type SubnetAllocationStrategy = keyof typeof SubnetAllocationStrategy;

/** One subnet of every zone. */
export interface Tier {
  type: SubnetType;
  name?: string;
  cidrMask?: number;
  size?: number;
  /** One block for each zone. */
  cidrBlocks?: string[];
}

export interface Plan {
  strategy: SubnetAllocationStrategy;
  /** Undefined for the default: a private and a public subnet. */
  tiers: Tier[] | undefined;
  zones: number;
  zoneMask?: number;
}

interface Block {
  start: number;
  mask: number;
}

const sizeOf = (mask: number) => 2 ** (32 - mask);
const endOf = (block: Block) => block.start + sizeOf(block.mask);
const bitsFor = (count: number) => Math.ceil(Math.log2(count));
const alignUp = (address: number, mask: number) => Math.ceil(address / sizeOf(mask)) * sizeOf(mask);
const alignDown = (address: number, mask: number) => address - (address % sizeOf(mask));

function parse(cidr: string): Block {
  const parts = /^(\d+)\.(\d+)\.(\d+)\.(\d+)\/(\d+)$/.exec(cidr)?.slice(1).map(Number);
  if (!parts || parts[4] > 32 || parts.some((part) => part > 255)) {
    throw new Error(`"${cidr}" is not an IPv4 block such as 10.0.0.0/16`);
  }
  return {
    start: alignDown(
      parts.slice(0, 4).reduce((sum, octet) => sum * 256 + octet),
      parts[4],
    ),
    mask: parts[4],
  };
}

function print({ start, mask }: Block): string {
  return `${[24, 16, 8, 0].map((shift) => (start >>> shift) & 255).join(".")}/${mask}`;
}

const defaultTiers: Tier[] = [{ type: "Private" }, { type: "Public" }];
const legacyMasks: Partial<Record<SubnetType, number>> = { Private: 19, Public: 20, Isolated: 24 };

export function labelOf(tier: Tier): string {
  return tier.name ?? tier.type.toLowerCase();
}

/** Returns the tiers in the order of their addresses. It does not depend on the VPC's block, which may be unknown. */
export function arrange<T extends Tier>(strategy: SubnetAllocationStrategy, given: T[] | undefined): (T | Tier)[] {
  if (!given) {
    return defaultTiers;
  }
  if (strategy === "Legacy") {
    return Object.keys(legacyMasks).flatMap((type) => given.filter((tier) => tier.type === type));
  }
  if (strategy === "AutoMerge") {
    const merged = defaultTiers.map(
      (usual) => given.find((tier) => tier.type === usual.type && tier.name === undefined) ?? usual,
    );
    return [...merged, ...given.filter((tier) => !merged.includes(tier))];
  }
  return given;
}

function requestedMask(tier: Tier): number | undefined {
  const mask = tier.cidrMask ?? (tier.size === undefined ? undefined : 32 - Math.log2(tier.size));
  if (mask !== undefined && (!Number.isInteger(mask) || mask > 30 || sizeOf(mask) !== (tier.size ?? sizeOf(mask)))) {
    throw new Error(
      `the ${labelOf(tier)} subnets need a cidrMask up to 30, or a size that is a power of two; ` +
        "if both, they must agree",
    );
  }
  return mask;
}

function maskOf(plan: Plan, tiers: Tier[], index: number, zoneMask: number): number {
  const requested = requestedMask(tiers[index]);
  const automatic = plan.strategy === "Auto" || plan.strategy === "AutoMerge";
  if (requested !== undefined) {
    return requested;
  }
  if (!plan.tiers || (plan.strategy === "AutoMerge" && tiers[index] === defaultTiers[index])) {
    return (automatic ? Math.max(zoneMask, 16) : zoneMask) + index + 1;
  }
  if (plan.strategy === "Legacy") {
    return Math.max(zoneMask + (plan.tiers.length > 1 ? 1 : 0), legacyMasks[tiers[index].type] ?? 0);
  }
  return zoneMask + bitsFor(tiers.length);
}

function fillZone(plan: Plan, tiers: Tier[], zone: Block): Block[] {
  let next = zone.start;
  let group = { start: next, index: 0 };
  return tiers.map((tier, index) => {
    if (index > 0 && tier.type !== tiers[index - 1].type) {
      group = { start: next, index };
    }
    const mask = maskOf(plan, tiers, index, zone.mask);
    // Legacy puts the nth subnet of a type no earlier than if all before it were of its own size.
    const earliest =
      plan.strategy === "Legacy" ? alignDown(group.start + (index - group.index) * sizeOf(mask), mask) : 0;
    const block = { start: Math.max(earliest, alignUp(next, mask)), mask };
    next = endOf(block);
    return block;
  });
}

function explicitZone(plan: Plan, tiers: Tier[], zone: number): Block[] {
  return tiers.map((tier) => {
    if (tier.cidrBlocks?.length !== plan.zones || plan.strategy === "AutoMerge") {
      throw new Error(
        "cidrBlocks needs the strategy Auto or Exact, " +
          `and one block for each of the ${plan.zones} zones in every subnet spec`,
      );
    }
    const block = parse(tier.cidrBlocks[zone]);
    if (block.mask !== (requestedMask(tier) ?? block.mask)) {
      throw new Error(`${print(block)} does not have the cidrMask or size of its subnet spec`);
    }
    return block;
  });
}

function check(plan: Plan, vpc: Block, blocks: Block[], explicit: boolean): void {
  const sorted = blocks.toSorted((a, b) => a.start - b.start);
  const advice = "Use a larger cidrBlock, smaller subnets or fewer zones";
  let next = vpc.start;
  for (const [i, block] of sorted.entries()) {
    if (i > 0 && block.start < next) {
      throw new Error(`the subnets ${print(sorted[i - 1])} and ${print(block)} overlap. ${advice}`);
    }
    // Explicit blocks may lie in a range that is added to the VPC later.
    if (!explicit && (block.mask < vpc.mask || block.mask > 28 || endOf(block) > endOf(vpc))) {
      throw new Error(`the subnet ${print(block)} does not fit in ${print(vpc)}, or is smaller than /28. ${advice}`);
    }
    next = endOf(block);
  }
  const used = blocks.reduce((sum, block) => sum + sizeOf(block.mask), 0);
  if (plan.strategy === "Exact" && used !== sizeOf(vpc.mask)) {
    throw new Error(
      `the strategy Exact leaves no gaps, and the subnets cover ${used} of ${sizeOf(vpc.mask)} addresses. ` +
        "Fill the rest with specs of type Unused",
    );
  }
}

/** Returns each zone's blocks, in the order of arrange. */
export function allocate(plan: Plan, cidrBlock: string): string[][] {
  const vpc = parse(cidrBlock);
  const tiers = arrange(plan.strategy, plan.tiers);
  const explicit = plan.strategy !== "Legacy" && tiers.some((tier) => tier.cidrBlocks);
  const zoneMask = (plan.strategy === "Legacy" ? undefined : plan.zoneMask) ?? vpc.mask + bitsFor(plan.zones);
  const zones = Array.from({ length: plan.zones }, (_, i) =>
    explicit
      ? explicitZone(plan, tiers, i)
      : fillZone(plan, tiers, { start: vpc.start + i * sizeOf(zoneMask), mask: zoneMask }),
  );
  check(plan, vpc, zones.flat(), explicit);
  return zones.map((blocks) => blocks.map(print));
}

/** Returns the nth /64 of a VPC's /56. */
export function ipv6Subnet(vpcBlock: string | undefined, n: number): string {
  if (!vpcBlock?.endsWith("::/56") || n > 255) {
    throw new Error("subnets with IPv6 addresses need a VPC with a /56 block: set assignGeneratedIpv6CidrBlock");
  }
  const groups = vpcBlock.slice(0, -"::/56".length).split(":");
  const [a, b = "0", c = "0", d = "0"] = groups;
  return `${a}:${b}:${c}:${(Number.parseInt(d, 16) + n).toString(16)}::/64`;
}
