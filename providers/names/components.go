package names

// componentPackage is one of Pulumi's packages of components that Cairn has built in.
type componentPackage struct{ provider, version string }

var componentPackages = map[string]componentPackage{
	"awsx": {provider: "aws", version: "3.9.0"},
	"eks":  {provider: "aws", version: "4.3.0"},
}

// ComponentProvider returns the package whose resources a built-in package of components declares, such as "aws" for
// "awsx". It returns "" for any other package.
func ComponentProvider(pkg string) string { return componentPackages[pkg].provider }

// ComponentVersion returns the version of Pulumi's package that a built-in package of components follows, or "".
func ComponentVersion(pkg string) string { return componentPackages[pkg].version }
