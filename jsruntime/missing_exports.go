package jsruntime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// missingExports are names, with spaces between them, that a module of Pulumi's exports and Cairn's does not, and why.
type missingExports struct{ names, reason string }

const (
	internalToPulumi = "it is one of the inner workings of Pulumi's SDK"
	onlyTypes        = "it has that module's types, and none of its functions"
)

// missingExportsOf returns the name by which a program knows one of the SDK's modules, and the exports that it lacks.
// Those that programs are likely to want are not listed here: the module itself has stand-ins for them. Package
// differential compares both kinds with the real packages.
func missingExportsOf(file string) (label string, missing []missingExports) {
	switch file {
	case "pulumi/index":
		return "pulumi", []missingExports{
			{"recover", "an error on the way to an Output fails the run"},
			{"containsUnknowns isUnknown unknown", "a callback never sees an unknown value"},
			{`DependencyProviderResource DependencyResource OutputToStringError allAliases deploymentOnlyModule
				expandProviders getAllResources isGrpcError merge parseResourceReference pkgFromType testingOptions
				utils`, internalToPulumi},
		}
	case "pulumi/resource":
		return "pulumi/resource", []missingExports{
			{"createUrn mergeOptions rootStackResource", `import it from "@pulumi/pulumi"`},
		}
	case "pulumi/log":
		return "pulumi.log", []missingExports{{"hasErrors", "an error in the log ends the run"}}
	case "pulumi/runtime":
		return "pulumi.runtime", []missingExports{
			{"call callSingle", "only Pulumi's own plugins have methods"},
			{"serializeFunctionAsync", "it does not serialise closures"},
			{runtimeInternals, internalToPulumi},
		}
	case "policy/index":
		return "policy", []missingExports{
			{"UnknownValueError getPulumiType isResourcePolicy isStackPolicy unknownCheckingProxy", internalToPulumi},
		}
	case "awsx/ec2/index":
		return "awsx.ec2", []missingExports{{"getDefaultVpc getDefaultVpcOutput", "use new awsx.ec2.DefaultVpc"}}
	case "eks/index":
		return "eks", []missingExports{
			{"createNodeGroupSecurityGroup", "a NodeGroupV2 that is given no group makes its own"},
			{"createStorageClass", "declare it with @cairn/provider/kubernetes"},
			{"getRoleProvider", "give the cluster an aws.Provider that assumes the role"},
		}
	case "awsx/types/index", "eks/types/index":
		return strings.TrimSuffix(file, "/types/index") + ".types", []missingExports{{"input output", onlyTypes}}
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
func (b *boundary) refuseMembers(module *goja.Object, label string, missing ...missingExports) {
	b.vm.Rethrow(module.SetPrototype(b.vm.NewDynamicObject(refusedMembers{b, label, missing})))
}

type refusedMembers struct {
	boundary *boundary
	label    string
	missing  []missingExports
}

func (m refusedMembers) Get(name string) goja.Value {
	for _, group := range m.missing {
		if strings.Contains(group.names, name) && slices.Contains(strings.Fields(group.names), name) {
			m.boundary.refuse(fmt.Errorf("%s.%s is not available in Cairn: %s", m.label, name, group.reason))
		}
	}
	return nil
}

func (refusedMembers) Has(string) bool             { return false }
func (refusedMembers) Keys() []string              { return nil }
func (refusedMembers) Set(string, goja.Value) bool { return false }
func (refusedMembers) Delete(string) bool          { return true }
