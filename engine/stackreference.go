package engine

// A StackReference leaves out of its outputs the secrets that cannot be opened without asking anyone. A language uses
// these two names to fetch them if the program turns out to use one.
const (
	// UnopenedOutputs is the reference's output that lists the names which were left out.
	UnopenedOutputs = "unopenedOutputNames"
	// OpenStackOutputs is the function that takes {stack}. It returns {outputs} with every secret open, or {failure}
	// with the reason why the stack's key cannot be had.
	OpenStackOutputs = "pulumi:pulumi:openStackOutputs"
)
