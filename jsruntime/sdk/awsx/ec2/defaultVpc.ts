import type { ComponentResourceOptions, InvokeOptions } from "../../pulumi/options";
import type { Output } from "../../pulumi/output";
import { aws, Component, derive } from "../component";

interface Network {
  vpcId: Output<string>;
  publicSubnetIds: Output<string[]>;
  privateSubnetIds: Output<string[]>;
}

/** Looks up the region's default VPC. A subnet is public if its instances get public addresses. */
export function defaultNetwork(opts: InvokeOptions): Network {
  const vpcId = aws.ec2.getVpcOutput({ default: true }, opts).id;
  const { ids } = aws.ec2.getSubnetsOutput({ filters: [{ name: "vpc-id", values: [vpcId] }] }, opts);
  const subnets = derive(ids, (all: string[]) => all.map((id) => aws.ec2.getSubnetOutput({ id }, opts)));
  const those = (open: boolean) =>
    derive(subnets, (all: any[]) => all.filter((s) => Boolean(s.mapPublicIpOnLaunch) === open).map((s) => s.id));
  return { vpcId, publicSubnetIds: those(true), privateSubnetIds: those(false) };
}

/** The rules of the security group that awsx makes when it is given none. */
export function openRules(): object {
  const anywhere = { cidrBlocks: ["0.0.0.0/0"], ipv6CidrBlocks: ["::/0"] };
  return {
    ingress: [{ protocol: "-1", fromPort: 0, toPort: 0, ...anywhere }],
    egress: [{ protocol: "tcp", fromPort: 0, toPort: 65535, ...anywhere }],
  };
}

/** The region's default VPC, which is read and never changed. */
export class DefaultVpc extends Component implements Network {
  declare readonly vpcId: Output<string>;
  declare readonly publicSubnetIds: Output<string[]>;
  declare readonly privateSubnetIds: Output<string[]>;

  constructor(name: string, args: Record<string, never> = {}, opts?: ComponentResourceOptions) {
    super("awsx:ec2:DefaultVpc", name, args, opts);
    this.publish({ ...defaultNetwork({ parent: this }) });
  }
}
