import { derive } from "../awsx/component";
import type { Input, Output } from "../pulumi/output";

export interface KubeconfigOptions {
  /** A role to assume for the cluster's tokens. */
  roleArn?: Input<string>;
  profileName?: Input<string>;
}

/** Returns a kubeconfig that gets its tokens from the aws command, and so holds no credential. */
export function kubeconfig(cluster: any, options: Input<KubeconfigOptions>): Output<any> {
  const facts = [cluster.name, cluster.arn, cluster.endpoint, cluster.certificateAuthority.data, options];
  return derive<any>(facts, ([name, arn = "", server, certificate, { roleArn, profileName }]) => {
    const region = arn.split(":")[3] ?? "";
    const args = ["--region", region, "eks", "get-token", "--cluster-name", name, "--output", "json"];
    args.push(...(roleArn ? ["--role-arn", roleArn] : []), ...(profileName ? ["--profile", profileName] : []));
    return {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "kubernetes", cluster: { server, "certificate-authority-data": certificate } }],
      users: [
        { name: "aws", user: { exec: { apiVersion: "client.authentication.k8s.io/v1beta1", command: "aws", args } } },
      ],
      contexts: [{ name: "aws", context: { cluster: "kubernetes", user: "aws" } }],
      "current-context": "aws",
    };
  });
}
