package yamlprogram_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/yamlprogram"
)

const onePet = "resources:\n  pet:\n    type: random:RandomPet\n"

func TestAMisplacedPartOfAProgramIsAnError(t *testing.T) {
	for _, c := range []struct {
		program string
		line    int
		want    string
	}{
		{onePet + "other:\n  type: random:RandomPet\n", 6, "other is a resource outside"},
		{onePet + "other: &used\n  Type: random:RandomPet\nx-copy: *used\n", 6, "other is a resource outside"},
		{onePet + "website:\n  type: random:RandomPet\n", 6, "website is a resource outside"},
		{onePet + "other:\n  type: random.RandomPet\n", 6, "other is a resource outside"},
		{onePet + "x-ray:\n  type: random:RandomPet\n", 6, "x-ray is a resource outside"},
		{onePet + "outputs:\n  other:\n    type: aws.s3.Bucket\n", 7, "a resource below `outputs:`"},
		{onePet + "template:\n  description: a\n  other:\n    type: random:RandomPet\n", 8, "a resource below `template:`"},
		{onePet + "outputs:\n  type: random:RandomPet\n", 6, "outputs is a section"},
		{onePet + "properties:\n  length: 3\n", 6, "properties is outside any resource"},
		{onePet + "options:\n  protect: true\n", 6, "a resource's options"},
		{onePet + "protect: true\n", 6, "protect is outside any resource"},
		{onePet + "outputs:\nid: ${pet.id}\n", 7, "id is not a section"},
		{onePet + "secret:\n  fn::secret: text\n", 6, "secret is not a section"},
		{"infra:\n  pet:\n    type: random:RandomPet\n", 3, "infra is not a section"},
		{onePet + "outputs:\n  a: 1\n  other:\n    type: random:RandomPet\n", 8, "a resource below `outputs:`"},
		{"variables:\n  pet:\n    type: random:RandomPet\n    properties: {}\n", 4, "a resource below `variables:`"},
		{"outputs: {a: 1}\nOutputs: {b: 2}\n", 4, "already set on line 3"},
		{"configuration:\n  key: {default: a, secrt: true}\n", 4, "did you mean secret"},
		{"pulumi:\n  requiredVersion: '>=4.0.0'\n", 4, "needs Pulumi >=4.0.0"},
	} {
		_, err := newFixture(t, c.program).unrecorded()
		fault, ok := errors.AsType[*event.ProgramError](err)
		if !ok || fault.Source.Line != c.line || !strings.Contains(fault.Message, c.want) {
			t.Errorf("%q: want %q on line %d, got %v", c.program, c.want, c.line, err)
		}
	}
}

func TestDataAndAnchorsAreNotTakenForMisplacedParts(t *testing.T) {
	for _, program := range []string{
		"x-pet: &pet\n  type: random:RandomPet\nresources:\n  pet: *pet\n",
		"shared: &shared\n  prefix: ${pulumi.stack}\n" + onePet + "    properties: *shared\n",
		onePet + "owner: payments\nversion: 2\noptions: {refresh: always}\n",
		onePet + "outputs:\n  made: {type: random:RandomPet, name: pet}\n  link: {type: 'tcp:443'}\n",
		onePet + "x-tool: {type: 'tcp:443'}\nowner: {type: team.internal}\noutputs:\n  host: {type: t3.micro}\n",
		"variables:\n  kind: {type: random:RandomPet}\noutputs:\n  kind: ${kind.type}\n",
		"pulumi:\n  requiredVersion: '>=3.0.0'\n",
	} {
		if _, err := newFixture(t, program).unrecorded(); err != nil {
			t.Errorf("%q: %v", program, err)
		}
	}
}

func TestANamingPatternIsNoExpression(t *testing.T) {
	const setting = "config:\n  pulumi:autonaming:\n    value: {pattern: '${project}-${name}-${hex(4)}'}\n"
	if _, err := newFixture(t, setting+onePet).unrecorded(); err != nil {
		t.Error(err)
	}
}

func TestAProgramInAFileOfItsOwnIsTheWholeProgram(t *testing.T) {
	for _, c := range []struct{ project, main, want string }{
		{onePet, "outputs: {a: 1}\n", "resources would not be read, since the program is Main.yaml"},
		{"pet:\n  type: random:RandomPet\n", "outputs: {a: 1}\n", "pet is a resource outside"},
		{"", "# nothing yet\n", "the program Main.yaml is empty"},
	} {
		f := newFixture(t, c.project)
		f.write("Main.yaml", c.main)
		if _, err := f.unrecorded(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestAProgramInHistoryOpensAsItRan(t *testing.T) {
	const stored = `{"format":"cairn-yaml","version":1,"file":"Cairn.yaml","source":"pet:\n  type: random:RandomPet\n"}`
	if _, err := yamlprogram.ParseBundle([]byte(stored)); err != nil {
		t.Error(err)
	}
}
