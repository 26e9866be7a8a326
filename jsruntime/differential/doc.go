// Package differential holds only tests. They run the same programs under Cairn's runtime and under the real
// @pulumi/pulumi on Node, as a preview and as an up, and compare every registration, call and output.
//
// To add a program, drop a folder into testdata/programs. It is an ordinary project, with whatever package.json,
// tsconfig.json and node_modules it needs, and it may import "../fixtures", @pulumi/aws and @pulumi/random. Types are
// not checked. An optional settings.json has the fields of the type settings.
//
// On both sides a stand-in for the engine answers. A resource's outputs are its inputs, and these:
//
//	id        "<name>-id"
//	arn       "arn:<name>"
//	password  "<name>-password", as a secret
//	detail    {"zones": ["a", "b"], "size": 2}
//
// In a preview all four are unknown, unless the resource's name starts with "old". A function returns its arguments,
// with "answer" set to its token.
package differential
