export { AccessEntryType, AuthenticationMode } from "../access";
export { ResolveConflictsOnCreate, ResolveConflictsOnUpdate } from "../addons";
export { ClusterNodePools } from "../cluster";
export { AmiType, OperatingSystem } from "../images";
