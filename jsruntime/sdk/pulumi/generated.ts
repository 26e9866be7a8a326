// The classes and functions of provider packages, which packages.go makes from tokens when a program first names them.
import type { ClassFacts } from "./classArguments";
import type { CustomResourceOptions, InvokeOptions, ResourceOptions } from "./options";
import type { Input, Inputs } from "./output";
import { CustomResource, generated, ProviderResource } from "./resource";

declare function require(path: "./unavailable"): typeof import("./unavailable");
declare function require(path: "./runtime"): typeof import("./runtime");

/** The methods with which Pulumi's classes subscribe a JavaScript function to their events. */
const subscriptions: Record<string, string[]> = {
  "aws:cloudwatch/eventRule:EventRule": ["onEvent"],
  "aws:cloudwatch/logGroup:LogGroup": ["onEvent", "onDecodedEvent"],
  "aws:dynamodb/table:Table": ["onEvent"],
  "aws:kinesis/stream:Stream": ["onEvent"],
  "aws:s3/bucket:Bucket": ["onEvent", "onObjectCreated", "onObjectRemoved"],
  "aws:sns/topic:Topic": ["onEvent"],
  "aws:sqs/queue:Queue": ["onEvent"],
  "gcp:pubsub/topic:Topic": ["onMessagePublished"],
  "gcp:storage/bucket:Bucket": [
    "onObjectEvent",
    "onObjectArchived",
    "onObjectDeleted",
    "onObjectFinalized",
    "onObjectMetadataUpdated",
  ],
};

function finish<T extends Function>(type: T, name: string, facts: () => ClassFacts): T {
  Object.defineProperty(type, "name", { value: name });
  type.prototype[generated] = facts;
  return type;
}

export function resourceClass(token: string, facts: () => ClassFacts): Function {
  class Generated extends CustomResource {
    static readonly __pulumiType = token;

    static override isInstance(value: unknown): value is Generated {
      return value instanceof Generated;
    }

    /** Reads an object that exists already, and never changes it. */
    static get(name: string, id: Input<string>, state?: Inputs, opts?: CustomResourceOptions): Generated {
      if (id === undefined || id === null || id === "") {
        throw new TypeError(`${Generated.name}.get("${name}") needs the id of the object to read`);
      }
      return new Generated(name, state, { ...opts, id });
    }

    constructor(name: string, args?: Inputs, opts?: CustomResourceOptions) {
      super(token, name, args, opts);
    }
  }
  const name = token.slice(token.lastIndexOf(":") + 1);
  for (const method of subscriptions[token] ?? []) {
    (Generated.prototype as Inputs)[method] = require("./unavailable").needsClosures(`${name}.${method}`);
  }
  return finish(Generated, name, facts);
}

export function providerClass(pkg: string, facts: () => ClassFacts): Function {
  class Provider extends ProviderResource {
    static readonly __pulumiType = pkg;

    static override isInstance(value: unknown): value is Provider {
      return value instanceof Provider;
    }

    constructor(name: string, args?: Inputs, opts?: ResourceOptions) {
      super(pkg, name, args, opts);
    }
  }
  return finish(Provider, "Provider", facts);
}

export function promiseFunction(token: string): Function {
  return (args?: Inputs, opts?: InvokeOptions) => require("./runtime").invoke(token, args, opts);
}

export function outputFunction(token: string): Function {
  return (args?: Inputs, opts?: InvokeOptions) => require("./runtime").invokeOutput(token, args, opts);
}
