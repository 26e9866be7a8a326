// Resources of a made-up provider, for every program beside this file.
const pulumi = require("@pulumi/pulumi");

class Thing extends pulumi.CustomResource {
  constructor(name, args, opts) {
    super("test:index:Thing", name, { arn: undefined, password: undefined, detail: undefined, ...args }, opts);
  }
}

class Provider extends pulumi.ProviderResource {
  constructor(name, pkg = "test", opts = {}) {
    super(pkg, name, {}, opts);
  }
}

class Group extends pulumi.ComponentResource {
  constructor(name, opts) {
    super("test:index:Group", name, {}, opts);
  }
}

exports.Thing = Thing;
exports.Provider = Provider;
exports.Group = Group;
