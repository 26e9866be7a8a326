// Stands in for Pulumi's engine. The SDK's own mocks show no options and refuse transforms, so this takes their place.
const { Struct } = require("google-protobuf/google/protobuf/struct_pb");
const { CallbackInvokeRequest } = require("@pulumi/pulumi/proto/callback_pb");
const { InvokeResponse } = require("@pulumi/pulumi/proto/provider_pb");
const proto = require("@pulumi/pulumi/proto/resource_pb");
const rpc = require("@pulumi/pulumi/runtime/rpc");
const state = require("@pulumi/pulumi/runtime/state");
const values = require("./values");

const stackType = "pulumi:pulumi:Stack";
const features = ["secrets", "deletedWith", "aliasSpecs", "transforms"];

function makeURN(parent, type, name) {
  const above = parent.split("::")[2] ?? stackType;
  return `urn:pulumi:dev::site::${above === stackType ? "" : `${above}$`}${type}::${name}`;
}

/** A reference to a provider is its URN and its id. */
function providerURN(reference) {
  return reference.slice(0, Math.max(0, reference.lastIndexOf("::")));
}

function withoutNulls(object) {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}

function optionsOf(request) {
  const options = new proto.TransformResourceOptions()
    .setDependsOnList(request.getDependenciesList())
    .setIgnoreChangesList(request.getIgnorechangesList())
    .setReplaceOnChangesList(request.getReplaceonchangesList())
    .setAdditionalSecretOutputsList(request.getAdditionalsecretoutputsList())
    .setAliasesList(request.getAliasesList())
    .setVersion(request.getVersion())
    .setProvider(request.getProvider())
    .setCustomTimeouts(request.getCustomtimeouts())
    .setDeletedWith(request.getDeletedwith())
    .setImport(request.getImportid());
  request.getProvidersMap().forEach((reference, pkg) => options.getProvidersMap().set(pkg, reference));
  if (request.hasProtect()) {
    options.setProtect(request.getProtect());
  }
  if (request.hasRetainondelete()) {
    options.setRetainOnDelete(request.getRetainondelete());
  }
  if (request.getDeletebeforereplacedefined()) {
    options.setDeleteBeforeReplace(request.getDeletebeforereplace());
  }
  return options;
}

function spellAlias(alias) {
  const spec = alias.getSpec();
  if (!spec) {
    return { urn: alias.getUrn() };
  }
  return {
    name: spec.getName(),
    type: spec.getType(),
    stack: spec.getStack(),
    project: spec.getProject(),
    parent: spec.getParenturn(),
    noParent: spec.getNoparent(),
  };
}

function spellOptions(options) {
  const timeouts = options.getCustomTimeouts();
  return {
    dependencies: options.getDependsOnList(),
    provider: providerURN(options.getProvider()),
    providers: options.getProvidersMap().toArray().map(([, reference]) => providerURN(reference)),
    protect: options.hasProtect() ? options.getProtect() : undefined,
    retainOnDelete: options.hasRetainOnDelete() ? options.getRetainOnDelete() : undefined,
    deleteBeforeReplace: options.hasDeleteBeforeReplace() ? options.getDeleteBeforeReplace() : undefined,
    deletedWith: options.getDeletedWith(),
    givenAliases: options.getAliasesList().map(spellAlias),
    ignoreChanges: options.getIgnoreChangesList(),
    replaceOnChanges: options.getReplaceOnChangesList(),
    secretOutputs: options.getAdditionalSecretOutputsList(),
    timeouts: timeouts ? [timeouts.getCreate(), timeouts.getUpdate(), timeouts.getDelete()] : undefined,
    import: options.getImport(),
    version: options.getVersion(),
  };
}

async function callTransform(callback, request) {
  const call = new CallbackInvokeRequest().setToken(callback.getToken()).setRequest(request.serializeBinary());
  const reply = await new Promise((resolve, reject) => {
    state.getStore().callbacks.invoke({ request: call }, (error, response) => {
      return error ? reject(new Error(error.details)) : resolve(response);
    });
  });
  return proto.TransformResponse.deserializeBinary(reply.getResponse_asU8());
}

class Monitor {
  trace = { resources: {}, calls: [], outputs: {} };
  /** Whether the stack's outputs have come. */
  finished = false;
  #preview;
  #stackTransforms = [];
  /** Each resource's own transforms, followed by those of the resources above it. */
  #transforms = new Map();

  constructor(preview) {
    this.#preview = preview;
  }

  supportsFeature(request, reply) {
    reply(null, new proto.SupportsFeatureResponse().setHassupport(features.includes(request.getId())));
  }

  registerStackTransform(callback, reply) {
    this.#stackTransforms.push(callback);
    reply(null, {});
  }

  registerResource(request, reply) {
    this.#register(request).then((response) => reply(null, response), reply);
  }

  async #register(request) {
    const urn = makeURN(request.getParent(), request.getType(), request.getName());
    const response = new proto.RegisterResourceResponse().setUrn(urn);
    if (request.getType() === stackType) {
      return response;
    }
    const propertyDependencies = {};
    request.getPropertydependenciesMap().forEach((from, key) => (propertyDependencies[key] = from.getUrnsList()));
    const { inputs, options, transformed } = await this.#transform(urn, request, propertyDependencies);
    this.trace.resources[urn] = {
      parent: request.getParent(),
      custom: request.getCustom(),
      inputs: values.spell(withoutNulls(inputs)),
      propertyDependencies,
      transformed,
      ...spellOptions(options),
    };
    if (request.getCustom()) {
      const known = !this.#preview || request.getName().startsWith("old");
      response.setId(known ? `${request.getName()}-id` : "").setObject(outputsOf(request.getName(), inputs, known));
    }
    return response;
  }

  /** Follows RegisterResource in pulumi/pulumi's pkg/resource/deploy/source_eval.go. */
  async #transform(urn, request, propertyDependencies) {
    const own = request.getTransformsList();
    this.#transforms.set(urn, [...own, ...(this.#transforms.get(request.getParent()) ?? [])]);
    const callbacks = [...this.#transforms.get(urn), ...this.#stackTransforms];
    let options = optionsOf(request);
    let inputs = request.getObject().toJavaScript();
    for (const [key, from] of Object.entries(propertyDependencies)) {
      if (own.length > 0 && from.length > 0) {
        inputs[key] = values.withDependencies(values.toOutputs(inputs[key]), from);
      }
    }
    for (const callback of callbacks) {
      const question = new proto.TransformRequest()
        .setType(request.getType())
        .setName(request.getName())
        .setCustom(request.getCustom())
        .setParent(request.getParent())
        .setProperties(Struct.fromJavaScript(values.toOutputs(inputs)))
        .setOptions(options);
      const answer = await callTransform(callback, question);
      inputs = answer.getProperties().toJavaScript();
      options = answer.getOptions();
    }
    return { inputs: values.fromOutputs(inputs), options, transformed: callbacks.length > 0 };
  }

  readResource(request, reply) {
    const urn = makeURN(request.getParent(), request.getType(), request.getName());
    const inputs = request.getProperties().toJavaScript();
    this.trace.resources[urn] = {
      parent: request.getParent(),
      custom: true,
      readID: values.spell(request.getId()),
      inputs: values.spell(withoutNulls(inputs)),
      dependencies: request.getDependenciesList(),
      provider: providerURN(request.getProvider()),
      secretOutputs: request.getAdditionalsecretoutputsList(),
      version: request.getVersion(),
    };
    reply(null, new proto.ReadResourceResponse().setUrn(urn).setProperties(outputsOf(request.getName(), inputs, true)));
  }

  registerResourceOutputs(request, reply) {
    this.trace.outputs[request.getUrn()] = values.spell(request.getOutputs().toJavaScript());
    this.finished ||= request.getUrn().split("::")[2] === stackType;
    reply(null, {});
  }

  invoke(request, reply) {
    const args = withoutNulls(request.getArgs().toJavaScript());
    this.trace.calls.push({ token: request.getTok(), args, provider: providerURN(request.getProvider()) });
    reply(null, new InvokeResponse().setReturn(Struct.fromJavaScript({ ...args, answer: request.getTok() })));
  }
}

/** Gives the outputs that the package's documentation lists. outputsOf in cairn_test.go is its twin. */
function outputsOf(name, inputs, known) {
  const computed = {
    arn: `arn:${name}`,
    password: rpc.serializeSecretValue(`${name}-password`),
    detail: { zones: ["a", "b"], size: 2 },
  };
  return Struct.fromJavaScript({
    ...values.mapValues(computed, (value) => (known ? value : rpc.unknownValue)),
    ...values.mapValues(inputs, (value) => (rpc.containsUnknownValues(value) ? rpc.unknownValue : value)),
  });
}

module.exports = { Monitor };
