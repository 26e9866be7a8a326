package tui

import (
	"strings"
	"testing"
)

func TestScreensOfPolicyAndCost(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `
thing("steady", { size: "large" });
if (config.get("more")) thing("extra", { size: "small" });`)
	w.up("shop/dev")
	w.configure("shop/dev", "more=yes")
	w.write("rules/index.js", `const { PolicyPack } = require("@pulumi/policy");
new PolicyPack("rules", { policies: [{ name: "small", description: "", enforcementLevel: "mandatory",
  validateResource(args, report) { if (args.props.size === "large") report("it is too large"); } }] });`)
	w.write("Cairn.workspace.yaml", `
policy: {packs: [rules]}
cost: {prices: [{type: fake.Thing, when: {size: small}, monthly: 12.5}]}`)

	s := w.console(140, 30).press("p")
	s.sees("Blocked by policy", "steady fake.Thing ✗ blocked", "rules/small", "it is too large",
		"extra fake.Thing +$12.50/mo", "unpriced: no price for fake.Thing")
	s.misses("a apply")
	s.press("a").sees("A mandatory policy blocks this").misses("Apply to")
	s.press("j").sees("1 × fake.Thing $12.50").matchesGolden("review-policy", "✗ blocked")
	if _, made := w.object("dev-extra"); made {
		t.Fatal("a blocked plan was applied")
	}

	w.write("rules/index.js", strings.Replace(w.read("rules/index.js"), "mandatory", "advisory", 1))
	s.press("p", "a").sees("+ 1 to create · +$12.50/mo · ! 1 advisory")
}
