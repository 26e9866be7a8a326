import type * as Aws from "@pulumi/aws";
import type { ComponentResourceOptions } from "../../pulumi/options";
import type { Input, Output } from "../../pulumi/output";
import { aws, Component, derive } from "../component";
import { defaultNetwork, openRules } from "../ec2/defaultVpc";

type ListenerArgs = Partial<Omit<Aws.lb.ListenerArgs, "loadBalancerArn">>;

export interface NetworkLoadBalancerArgs extends Omit<Aws.lb.LoadBalancerArgs, "subnets" | "loadBalancerType"> {
  /** Without subnets, subnetIds or subnetMappings, the default VPC's public subnets are used. */
  subnets?: Input<Input<Aws.ec2.Subnet>[]>;
  subnetIds?: Input<Input<string>[]>;
  defaultTargetGroup?: Aws.lb.TargetGroupArgs;
  defaultTargetGroupPort?: Input<number>;
  listener?: ListenerArgs;
  listeners?: ListenerArgs[];
}

export interface ApplicationLoadBalancerArgs extends NetworkLoadBalancerArgs {
  /** Without this or securityGroups, a group is made that lets everything in. */
  defaultSecurityGroup?: { args?: Aws.ec2.SecurityGroupArgs; securityGroupId?: Input<string>; skip?: boolean };
}

/** What differs between the kinds of load balancer. Each function gives defaults. */
interface Kind {
  balancer(vpcId: Output<string>): object;
  targetGroup(first: ListenerArgs): object;
  listener(given: ListenerArgs): object;
}

abstract class LoadBalancer extends Component {
  declare readonly loadBalancer: Output<Aws.lb.LoadBalancer>;
  declare readonly defaultTargetGroup: Output<Aws.lb.TargetGroup>;
  declare readonly listeners: Output<Aws.lb.Listener[]>;
  declare readonly vpcId: Output<string>;

  /** Declares the members, and returns the properties to publish. */
  protected build(name: string, args: NetworkLoadBalancerArgs, kind: Kind): Record<string, unknown> {
    const { subnets, subnetIds, defaultTargetGroup, defaultTargetGroupPort, listener, listeners, ...own } = args;
    this.atMostOne({ subnets, subnetIds, subnetMappings: own.subnetMappings });
    this.atMostOne({ defaultTargetGroup, defaultTargetGroupPort });
    this.atMostOne({ listener, listeners });

    const { vpcId, ids } = this.#network(args);
    const wanted = listeners ?? [listener ?? {}];
    const loadBalancer = this.member("lb.LoadBalancer", name, { ...own, subnets: ids, ...kind.balancer(vpcId) });
    const group = this.member("lb.TargetGroup", name, {
      vpcId,
      ...kind.targetGroup(wanted[0] ?? {}),
      ...defaultTargetGroup,
    });
    const defaultActions = [{ type: "forward", targetGroupArn: group.arn }];
    const made = wanted.map((given, i) =>
      this.member("lb.Listener", `${name}-${i}`, {
        defaultActions,
        ...kind.listener(given),
        ...given,
        loadBalancerArn: loadBalancer.arn,
      }),
    );
    return { loadBalancer, defaultTargetGroup: group, listeners: made, vpcId };
  }

  #network({ subnets, subnetIds, subnetMappings }: NetworkLoadBalancerArgs): { vpcId: Output<any>; ids?: unknown } {
    const vpcOf = (id: unknown) => aws.ec2.getSubnetOutput({ id }, { parent: this }).vpcId;
    if (subnets) {
      return { vpcId: derive(subnets, ([first]) => first.vpcId), ids: subnets };
    }
    if (subnetIds) {
      return { vpcId: vpcOf(derive(subnetIds, ([first]) => first)), ids: subnetIds };
    }
    if (subnetMappings) {
      return { vpcId: vpcOf(derive(subnetMappings, ([first]) => first.subnetId)) };
    }
    const network = defaultNetwork({ parent: this });
    return { vpcId: network.vpcId, ids: network.publicSubnetIds };
  }
}

/** Fills in whichever of a web listener's port and protocol is missing. */
function webEndpoint({ port, protocol }: ListenerArgs, usualPort: Input<number> = 80): object {
  return {
    port: port ?? (protocol ? derive(protocol, (p) => (p === "HTTPS" ? 443 : 80)) : usualPort),
    protocol: protocol ?? derive(port, (p) => (p === 443 ? "HTTPS" : "HTTP")),
  };
}

/** An application load balancer, with a target group and a listener. */
export class ApplicationLoadBalancer extends LoadBalancer {
  declare readonly defaultSecurityGroup: Output<Aws.ec2.SecurityGroup | undefined>;

  constructor(name: string, args: ApplicationLoadBalancerArgs = {}, opts?: ComponentResourceOptions) {
    super("awsx:lb:ApplicationLoadBalancer", name, args, opts);
    const { defaultSecurityGroup: wanted = {}, ...rest } = args;
    this.atMostOne({
      "defaultSecurityGroup.args": wanted.args,
      "defaultSecurityGroup.securityGroupId": wanted.securityGroupId,
    });

    let defaultSecurityGroup: any;
    const securityGroups = (vpcId: Output<string>) => {
      if (args.securityGroups || wanted.skip) {
        return args.securityGroups;
      }
      if (!wanted.securityGroupId) {
        defaultSecurityGroup = this.member("ec2.SecurityGroup", name, { vpcId, ...(wanted.args ?? openRules()) });
      }
      return [wanted.securityGroupId ?? defaultSecurityGroup.id];
    };
    const values = this.build(name, rest, {
      balancer: (vpcId) => ({ loadBalancerType: "application", securityGroups: securityGroups(vpcId) }),
      targetGroup: (first) => ({ targetType: "ip", ...webEndpoint(first, args.defaultTargetGroupPort) }),
      listener: (given) => webEndpoint(given, args.listeners ? 80 : args.defaultTargetGroupPort),
    });
    this.publish({ ...values, defaultSecurityGroup });
  }
}

/** A network load balancer, with a target group and a listener. */
export class NetworkLoadBalancer extends LoadBalancer {
  constructor(name: string, args: NetworkLoadBalancerArgs = {}, opts?: ComponentResourceOptions) {
    super("awsx:lb:NetworkLoadBalancer", name, args, opts);
    this.publish(
      this.build(name, args, {
        balancer: () => ({ loadBalancerType: "network" }),
        targetGroup: () => ({ protocol: "TCP", port: args.defaultTargetGroupPort ?? 80 }),
        listener: () => ({ protocol: "TCP", port: 80 }),
      }),
    );
  }
}
