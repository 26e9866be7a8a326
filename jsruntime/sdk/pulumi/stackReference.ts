import * as host from "../host/output";
import * as resources from "../host/resource";
import type { CustomResourceOptions } from "./options";
import { type Input, isSecret, type Output } from "./output";
import { CustomResource } from "./resource";
import { invokeOutput } from "./runtime";

export interface StackReferenceArgs {
  /** The stack to read, as [organization/]project/stack. The resource's name is the default. */
  name?: Input<string>;
}

export interface StackReferenceOutputDetails {
  value?: any;
  secretValue?: any;
}

/** The outputs of another stack. Those that are secret there are secret here. */
export class StackReference extends CustomResource {
  declare readonly name: Output<string>;
  declare readonly outputs: Output<Record<string, any>>;
  declare readonly secretOutputNames: Output<string[]>;
  /** The outputs as they were first read. They lack the secrets that `#unopened` names, whose key was not at hand. */
  readonly #read: Output<Record<string, any>>;
  readonly #unopened: Output<string[] | undefined>;

  constructor(name: string, args: StackReferenceArgs = {}, opts?: CustomResourceOptions) {
    const target = args.name ?? name;
    super(
      "pulumi:pulumi:StackReference",
      name,
      { name: target, outputs: undefined, secretOutputNames: undefined },
      { ...opts, id: target },
    );
    this.#read = resources.property(this, "outputs");
    this.#unopened = resources.property(this, "unopenedOutputNames");
    // A getter, so that the other stack's key is asked for only by a program that may use one of its secrets.
    let outputs: Output<Record<string, any>> | undefined;
    const open = (names?: string[]) => (names ? openSecrets(this.id, this.#read, names) : this.#read);
    Object.defineProperty(this, "outputs", {
      enumerable: true,
      configurable: true,
      get: () => (outputs ??= host.derive(this.#unopened, open)),
      set: (value) => {
        outputs = value;
      },
    });
  }

  getOutput(name: Input<string>): Output<any> {
    return host.derive(host.unwrap([name, this.#unopened]), ([key, unopened]) => {
      return host.lift(unopened?.includes(key) ? this.outputs : this.#read, key);
    });
  }

  requireOutput(name: Input<string>): Output<any> {
    // The error is made now, while the stack still shows the caller.
    const missing = new Error();
    const needed = host.unwrap([this.id, name, host.withSecrecy(this.#read, false), this.#unopened]);
    return host.derive(needed, ([stack, key, outputs, unopened]) => {
      const names = Object.keys(outputs).concat(unopened ?? []);
      if (!names.includes(String(key))) {
        missing.message = `the stack ${stack} has no output "${key}". It has: ${names.join(", ") || "none"}`;
        throw missing;
      }
      return this.getOutput(key);
    });
  }

  async getOutputDetails(name: string): Promise<StackReferenceOutputDetails> {
    const [value, secret] = await plain(this.getOutput(name));
    return secret ? { secretValue: value } : { value: value ?? null };
  }

  getOutputValue(name: string): Promise<any> {
    return unlessSecret(name, this.getOutput(name));
  }

  requireOutputValue(name: string): Promise<any> {
    return unlessSecret(name, this.requireOutput(name));
  }
}

/** Returns all of a stack's outputs. If its key cannot be had, reading one of the named secrets throws. */
function openSecrets(stack: Output<string>, plainOutputs: Output<object>, names: string[]): Output<any> {
  const answer = invokeOutput("pulumi:pulumi:openStackOutputs", { stack });
  return host.derive(host.unwrap([host.lift(answer, "failure"), plainOutputs]), ([failure, outputs]) => {
    if (failure === undefined) {
      return host.lift(answer, "outputs");
    }
    for (const name of names) {
      const get = () => {
        throw new Error(`the program uses the secret output "${name}": ${failure}`);
      };
      Object.defineProperty(outputs, name, { enumerable: true, get });
    }
    return outputs;
  });
}

/** Waits for a value and says whether it is secret. For an unknown it waits for ever, as a skipped callback does. */
async function plain(output: Output<any>): Promise<[any, boolean]> {
  const value = await new Promise((resolve) => output.apply(resolve));
  return [value, await isSecret(output)];
}

async function unlessSecret(name: string, output: Output<any>): Promise<any> {
  const [value, secret] = await plain(output);
  if (secret) {
    throw new Error(`the output "${name}" is a secret, which a promise cannot carry: use getOutput or requireOutput`);
  }
  return value;
}
