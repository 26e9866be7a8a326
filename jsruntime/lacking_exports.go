package jsruntime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// lack is some exports of one of Pulumi's modules that Cairn's does not have, and why.
type lack struct{ names, reason string }

const (
	internal  = "it is one of the inner workings of Pulumi's SDK"
	onlyTypes = "it has that module's types, and none of its functions"
)

// lackingExports returns what a program calls one of the SDK's modules, and what that lacks. Those that programs are
// likely to want are in the module itself, as stand-ins. Package differential holds both to the real packages.
func lackingExports(file string) (label string, lacks []lack) {
	switch file {
	case "pulumi/index":
		return "pulumi", []lack{
			{"recover", "an error on the way to an Output fails the run"},
			{"containsUnknowns isUnknown unknown", "a callback never sees an unknown value"},
			{`DependencyProviderResource DependencyResource OutputToStringError allAliases deploymentOnlyModule
				expandProviders getAllResources isGrpcError merge parseResourceReference pkgFromType testingOptions
				utils`, internal},
		}
	case "pulumi/resource":
		return "pulumi/resource", []lack{{"createUrn mergeOptions rootStackResource", `import it from "@pulumi/pulumi"`}}
	case "pulumi/log":
		return "pulumi.log", []lack{{"hasErrors", "an error in the log ends the run"}}
	case "pulumi/runtime":
		return "pulumi.runtime", []lack{
			{"call callSingle", "only Pulumi's own plugins have methods"},
			{"serializeFunctionAsync", "it does not serialise closures"},
			{runtimeInternals, internal},
		}
	case "policy/index":
		return "policy", []lack{
			{"UnknownValueError getPulumiType isResourcePolicy isStackPolicy unknownCheckingProxy", internal},
		}
	case "awsx/ec2/index":
		return "awsx.ec2", []lack{{"getDefaultVpc getDefaultVpcOutput", "use new awsx.ec2.DefaultVpc"}}
	case "eks/index":
		return "eks", []lack{
			{"createNodeGroupSecurityGroup", "a NodeGroupV2 that is given no group makes its own"},
			{"createStorageClass", "declare it with @cairn/provider/kubernetes"},
			{"getRoleProvider", "give the cluster an aws.Provider that assumes the role"},
		}
	case "awsx/types/index", "eks/types/index":
		return strings.TrimSuffix(file, "/types/index") + ".types", []lack{{"input output", onlyTypes}}
	default:
		return "", nil
	}
}

const runtimeInternals = `Stack StubErrorHook StubResourceHook awaitFeatureSupport awaitStackRegistrations
	cacheDynamicProviders configEnvKey configSecretKeysEnvKey containsUnknownValues deserializeProperties
	deserializeProperty disconnect disconnectSync excessiveDebugOutput getCallbacks getEngine getMaximumListeners
	getMonitor getRegistration getResource getResourceModule getResourcePackage getStackResource grpcChannelOptions
	grpcClientOptions hasEngine hasMonitor hookBindingFromProto isLegacyApplyEnabled isRpcSecret mapAliasesForRequest
	prepareHooks prepareResource readResource register registerErrorHook registerPackage registerResource
	registerResourceHook registerResourceOutputs resetOptions resolveProperties rpcKeepAlive runInPulumiStack serialize
	serializeProperties serializePropertiesReturnDeps serializeProperty serializeResourceProperties serializeSecretValue
	setMockOptions setRootResource signalAndWaitForShutdown specialArchiveSig specialAssetSig specialOutputValueSig
	specialResourceSig specialSecretSig specialSigKey supportsParameterization suppressUnhandledGrpcRejections
	terminateRpcs transferProperties tryGetSyncInvokes unknownValue unwrapRpcSecret unwrapSecretValues waitForRPCs`

// refuseMembers makes reading any of the names from a module fail by name, where it would give undefined and then a
// bare TypeError. They lie in its prototype, so they cost nothing until they are read.
func refuseMembers(r *run, module *goja.Object, label string, lacks ...lack) {
	r.rethrow(module.SetPrototype(r.vm.NewDynamicObject(refusedMembers{r, label, lacks})))
}

type refusedMembers struct {
	run   *run
	label string
	lacks []lack
}

func (m refusedMembers) Get(name string) goja.Value {
	for _, l := range m.lacks {
		if strings.Contains(l.names, name) && slices.Contains(strings.Fields(l.names), name) {
			refuse(m.run, fmt.Errorf("%s.%s is not available in Cairn: %s", m.label, name, l.reason))
		}
	}
	return nil
}

func (refusedMembers) Has(string) bool             { return false }
func (refusedMembers) Keys() []string              { return nil }
func (refusedMembers) Set(string, goja.Value) bool { return false }
func (refusedMembers) Delete(string) bool          { return true }
