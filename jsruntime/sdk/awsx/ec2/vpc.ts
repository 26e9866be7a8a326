import type * as Aws from "@pulumi/aws";
import * as log from "../../pulumi/log";
import type { ComponentResourceOptions } from "../../pulumi/options";
import type { Input, Output } from "../../pulumi/output";
import { aws, Component, derive } from "../component";
import {
  allocate,
  arrange,
  ipv6Subnet,
  labelOf,
  type Plan,
  SubnetAllocationStrategy,
  SubnetType,
  type Tier,
} from "./layout";

export const NatGatewayStrategy = { None: "None", Single: "Single", OnePerAz: "OnePerAz" } as const;
export type NatGatewayStrategy = keyof typeof NatGatewayStrategy;

export const SubnetNameTagStrategy = { Legacy: "Legacy", AvailabilityZone: "AvailabilityZone" } as const;
export type SubnetNameTagStrategy = keyof typeof SubnetNameTagStrategy;

export const VpcEndpointStrategy = { Legacy: "Legacy", Auto: "Auto" } as const;
export type VpcEndpointStrategy = keyof typeof VpcEndpointStrategy;

type Tags = Input<Record<string, Input<string>>>;

export interface SubnetSpec extends Tier {
  assignIpv6AddressOnCreation?: boolean;
  tags?: Tags;
}

export interface VpcArgs extends Omit<Aws.ec2.VpcArgs, "cidrBlock"> {
  /** The default is 10.0.0.0/16, unless the block comes from ipv4IpamPoolId. */
  cidrBlock?: Input<string>;
  availabilityZoneCidrMask?: number;
  availabilityZoneNames?: Input<string>[];
  /** The default is 3. */
  numberOfAvailabilityZones?: number;
  natGateways?: { strategy: NatGatewayStrategy; elasticIpAllocationIds?: Input<string>[] };
  subnetNameTagStrategy?: SubnetNameTagStrategy;
  subnetSpecs?: SubnetSpec[];
  subnetStrategy?: SubnetAllocationStrategy;
  vpcEndpointSpecs?: (Omit<Aws.ec2.VpcEndpointArgs, "vpcId" | "serviceName"> & { serviceName: string })[];
  vpcEndpointStrategy?: "Legacy";
}

const withTags = (...sets: unknown[]) =>
  sets.every((set) => set === undefined || Object.getPrototypeOf(set) === Object.prototype)
    ? Object.assign({}, ...sets)
    : derive(sets, (known) => Object.assign({}, ...known));

/** A VPC with its subnets, route tables and gateways. */
export class Vpc extends Component {
  declare readonly vpc: Output<Aws.ec2.Vpc>;
  declare readonly vpcId: Output<string>;
  declare readonly internetGateway: Output<Aws.ec2.InternetGateway>;
  declare readonly subnets: Output<Aws.ec2.Subnet[]>;
  declare readonly publicSubnets: Output<Aws.ec2.Subnet[]>;
  declare readonly privateSubnets: Output<Aws.ec2.Subnet[]>;
  declare readonly isolatedSubnets: Output<Aws.ec2.Subnet[]>;
  declare readonly publicSubnetIds: Output<string[]>;
  declare readonly privateSubnetIds: Output<string[]>;
  declare readonly isolatedSubnetIds: Output<string[]>;
  declare readonly subnetLayout: Output<Tier[]>;
  declare readonly routeTables: Output<Aws.ec2.RouteTable[]>;
  declare readonly routeTableAssociations: Output<Aws.ec2.RouteTableAssociation[]>;
  declare readonly routes: Output<Aws.ec2.Route[]>;
  declare readonly natGateways: Output<Aws.ec2.NatGateway[]>;
  declare readonly eips: Output<Aws.ec2.Eip[]>;
  declare readonly vpcEndpoints: Output<Aws.ec2.VpcEndpoint[]>;

  readonly #name: string;
  readonly #args: VpcArgs;
  readonly #nat: NatGatewayStrategy;
  readonly #made: Record<string, any[]> = {};
  #vpc: any;
  #gateway: any;

  constructor(name: string, args: VpcArgs = {}, opts?: ComponentResourceOptions) {
    super("awsx:ec2:Vpc", name, args, opts);
    const {
      availabilityZoneCidrMask: zoneMask,
      availabilityZoneNames,
      natGateways,
      numberOfAvailabilityZones,
      subnetNameTagStrategy,
      subnetSpecs,
      subnetStrategy,
      vpcEndpointSpecs = [],
      vpcEndpointStrategy,
      ...own
    } = args;
    this.#name = name;
    this.#args = {
      ...args,
      subnetNameTagStrategy: this.#oneOf(SubnetNameTagStrategy, subnetNameTagStrategy ?? "Legacy"),
    };
    this.#nat = this.#oneOf(NatGatewayStrategy, natGateways?.strategy ?? "OnePerAz");
    this.atMostOne({ availabilityZoneNames, numberOfAvailabilityZones });
    if (vpcEndpointStrategy && vpcEndpointStrategy !== "Legacy") {
      this.refuse(
        `vpcEndpointStrategy "${vpcEndpointStrategy}" is not available in Cairn: ` +
          "give each endpoint its subnets or route tables",
      );
    }

    const plan: Plan = {
      strategy: this.#oneOf(SubnetAllocationStrategy, subnetStrategy ?? "Legacy"),
      tiers: subnetSpecs?.map((spec) => ({ ...spec, type: this.#oneOf(SubnetType, spec.type) })),
      zones: availabilityZoneNames?.length ?? numberOfAvailabilityZones ?? 3,
      zoneMask,
    };
    const tiers: SubnetSpec[] = arrange(plan.strategy, plan.tiers);
    this.#check(plan, tiers);

    const cidrBlock = args.cidrBlock ?? (args.ipv4IpamPoolId ? undefined : "10.0.0.0/16");
    this.#vpc = this.member("ec2.Vpc", name, { ...own, cidrBlock, tags: withTags({ Name: name }, args.tags) });
    const blocks =
      typeof cidrBlock === "string"
        ? this.#allocate(plan, cidrBlock)
        : derive(this.#vpc.cidrBlock, (cidr) => this.#allocate(plan, cidr));
    const vpcId = this.#vpc.id;
    this.#gateway = this.#add("gateways", "InternetGateway", name, this.#vpc, {
      vpcId,
      tags: withTags({ Name: name }, args.tags),
    });

    const zones = availabilityZoneNames ?? this.#defaultZones(plan.zones);
    for (let zone = 0; zone < plan.zones; zone++) {
      // Public subnets go first, since private ones route through their gateways.
      const ordered = ["Public", "Private", "Isolated"].flatMap((type) => tiers.filter((tier) => tier.type === type));
      for (const [n, tier] of ordered.entries()) {
        this.#subnet(tier, zone, zones[zone], blocks[zone][tiers.indexOf(tier)], zone + n * plan.zones);
      }
    }
    for (const spec of vpcEndpointSpecs) {
      this.#add("vpcEndpoints", "VpcEndpoint", spec.serviceName, this.#vpc, {
        ...spec,
        vpcId,
        tags: withTags({ Name: name }, args.tags, spec.tags),
      });
    }
    this.#publish(
      derive(blocks, ([first]) =>
        tiers.map(({ type, name }, i) => ({ type, name, cidrMask: Number(first[i].split("/")[1]) })),
      ),
    );
  }

  #oneOf<T extends string>(choices: Record<T, T>, given: string): T {
    const all = Object.keys(choices) as T[];
    return (
      all.find((choice) => choice.toLowerCase() === String(given).toLowerCase()) ??
      this.refuse(`"${given}" is not one of ${all.join(", ")}`)
    );
  }

  #check(plan: Plan, tiers: Tier[]): void {
    const used = tiers.filter((tier) => tier.type !== "Unused");
    const addresses = this.#args.natGateways?.elasticIpAllocationIds?.length;
    const gateways = { None: 0, Single: 1, OnePerAz: plan.zones }[this.#nat];
    if (!Number.isInteger(plan.zones) || plan.zones < 1) {
      this.refuse("it needs a plain number of zones, or a plain list of them, and at least one");
    }
    if (used.length === 0 || new Set(used.map(labelOf)).size < used.length) {
      this.refuse("it needs at least one subnet spec, and specs of one type need different names");
    }
    if (gateways > 0 && new Set(used.map((tier) => tier.type === "Public")).size < 2) {
      this.refuse(
        "NAT gateways need public subnets, and private or isolated ones. " +
          `For none, set natGateways: { strategy: "None" }`,
      );
    }
    if (addresses && addresses !== gateways) {
      this.refuse(`it has ${gateways} NAT gateways, and elasticIpAllocationIds lists ${addresses}`);
    }
    if (plan.strategy === "Legacy" && tiers.some((tier) => tier.cidrBlocks)) {
      void log.warn(
        `the subnet strategy Legacy ignores cidrBlocks, as in Pulumi. Set subnetStrategy: "Auto" to use them`,
        this,
      );
    }
  }

  #allocate(plan: Plan, cidrBlock: string): string[][] {
    try {
      return allocate(plan, cidrBlock);
    } catch (error) {
      return this.refuse((error as Error).message);
    }
  }

  #defaultZones(count: number): Output<string[]> {
    const { names } = aws.getAvailabilityZonesOutput({ region: this.#args.region }, { parent: this });
    return derive(names, (all: string[]) =>
      all.length >= count ? all : this.refuse(`it needs ${count} availability zones, and the region has ${all.length}`),
    );
  }

  #add(list: string, kind: string, name: string, parent: any, args: object): any {
    const member = this.member(
      `ec2.${kind}`,
      name,
      { region: this.#args.region, ...args },
      { parent, dependsOn: [parent] },
    );
    (this.#made[list] ??= []).push(member);
    return member;
  }

  #subnet(tier: SubnetSpec, zone: number, zoneName: Input<string>, cidrBlock: Input<string>, ipv6Index: number): void {
    const args = this.#args;
    const stem = `${this.#name}-${labelOf(tier)}-`;
    const name = stem + (zone + 1);
    const byZone = args.subnetNameTagStrategy === "AvailabilityZone";
    const tags = {
      Name: byZone ? derive(zoneName, (full: string) => stem + full.replace(/^[a-z]{2}(-[a-z]+)+-/, "")) : name,
      SubnetType: tier.type,
    };
    const ipv6 = tier.assignIpv6AddressOnCreation ?? args.assignGeneratedIpv6CidrBlock ?? false;
    const vpcId = this.#vpc.id;

    const subnet = this.#add("subnets", "Subnet", name, this.#vpc, {
      vpcId,
      availabilityZone: zoneName,
      cidrBlock,
      mapPublicIpOnLaunch: tier.type === "Public",
      assignIpv6AddressOnCreation: ipv6,
      ipv6CidrBlock: derive(ipv6, (on) =>
        on ? derive(this.#vpc.ipv6CidrBlock, (block) => ipv6Subnet(block, ipv6Index)) : undefined,
      ),
      tags: withTags(args.tags, tier.tags, tags),
    });
    (this.#made[tier.type] ??= []).push(subnet);
    const table = this.#add("routeTables", "RouteTable", name, subnet, { vpcId, tags: withTags(args.tags, tags) });
    this.#add("routeTableAssociations", "RouteTableAssociation", name, table, {
      routeTableId: table.id,
      subnetId: subnet.id,
    });

    const route = (via: object) =>
      this.#add("routes", "Route", name, table, { routeTableId: table.id, destinationCidrBlock: "0.0.0.0/0", ...via });
    const gateway = this.#nat === "Single" ? 0 : zone;
    if (tier.type === "Public") {
      route({ gatewayId: this.#gateway.id });
      if (this.#nat !== "None" && !this.#made.natGateways?.[gateway]) {
        this.#natGateway(zone, subnet);
      }
    } else if (tier.type === "Private" && this.#nat !== "None") {
      route({ natGatewayId: this.#made.natGateways[gateway].id });
    }
  }

  #natGateway(zone: number, subnet: any): void {
    const name = `${this.#name}-${zone + 1}`;
    const tags = withTags(this.#args.tags, { Name: name });
    const allocationId =
      this.#args.natGateways?.elasticIpAllocationIds?.[zone] ??
      this.#add("eips", "Eip", name, subnet, { tags }).allocationId;
    // AWS refuses a NAT gateway in a VPC whose internet gateway is not attached yet.
    const args = { region: this.#args.region, subnetId: subnet.id, allocationId, tags };
    (this.#made.natGateways ??= []).push(
      this.member("ec2.NatGateway", name, args, { parent: subnet, dependsOn: [subnet, this.#gateway] }),
    );
  }

  #publish(subnetLayout: Output<unknown>): void {
    const values: Record<string, unknown> = {
      vpc: this.#vpc,
      vpcId: this.#vpc.id,
      internetGateway: this.#gateway,
      subnetLayout,
    };
    for (const list of [
      "subnets",
      "routeTables",
      "routeTableAssociations",
      "routes",
      "natGateways",
      "eips",
      "vpcEndpoints",
    ]) {
      values[list] = this.#made[list] ?? [];
    }
    for (const type of ["Public", "Private", "Isolated"]) {
      const subnets = this.#made[type] ?? [];
      values[`${type.toLowerCase()}Subnets`] = subnets;
      values[`${type.toLowerCase()}SubnetIds`] = subnets.map((subnet) => subnet.id);
    }
    this.publish(values);
  }
}
