// Values as Pulumi's SDK and engine send them to each other, and as a trace spells them.
const rpc = require("@pulumi/pulumi/runtime/rpc");

const signature = rpc.specialSigKey;

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

function mapChildren(value, change) {
  if (Array.isArray(value)) {
    return value.map((item) => change(item));
  }
  return typeof value === "object" && value !== null ? mapValues(value, change) : value;
}

function isOutput(value) {
  return value?.[signature] === rpc.specialOutputValueSig;
}

/** Spells a value for a trace. Only the outermost mark of a secret is kept. */
function spell(value, inSecret = false) {
  if (value === rpc.unknownValue) {
    return "[unknown]";
  }
  if (rpc.isRpcSecret(value)) {
    const inner = spell(value.value, true);
    return inSecret || inner === "[unknown]" ? inner : { "[secret]": inner };
  }
  const spelt = mapChildren(value, (child) => spell(child, inSecret));
  if (value?.[signature]) {
    // The engine ignores these marks of the SDK's classes.
    delete spelt.__pulumiAsset;
    delete spelt.__pulumiArchive;
  }
  return spelt;
}

/** Turns each secret and unknown into an Output, as the engine does before it calls a transform. */
function toOutputs(value) {
  if (value === rpc.unknownValue) {
    return { [signature]: rpc.specialOutputValueSig };
  }
  if (rpc.isRpcSecret(value)) {
    return { [signature]: rpc.specialOutputValueSig, secret: true, value: toOutputs(value.value) };
  }
  return mapChildren(value, toOutputs);
}

/** Returns a value as an Output that comes from the given resources. */
function withDependencies(value, dependencies) {
  return isOutput(value) ? { ...value, dependencies } : { [signature]: rpc.specialOutputValueSig, value, dependencies };
}

function fromOutputs(value) {
  if (!isOutput(value)) {
    return mapChildren(value, fromOutputs);
  }
  if (!("value" in value)) {
    return rpc.unknownValue;
  }
  return value.secret ? rpc.serializeSecretValue(fromOutputs(value.value)) : fromOutputs(value.value);
}

module.exports = { mapValues, spell, toOutputs, withDependencies, fromOutputs };
