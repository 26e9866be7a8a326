package jsruntime_test

import (
	"fmt"
	"testing"
)

func TestWorkThatNeverRanIsNamedBesideItsDeletes(t *testing.T) {
	const start = `const stuck = new Promise(() => {}), declare = () => { new Thing("lost") };` + "\n"
	for program, want := range map[string]string{
		`stuck.finally(declare)`:                                          "index.ts:2: this .finally callback never ran",
		`stuck.catch(() => {}).then(declare)`:                             "index.ts:2: this .then callback never ran",
		`Promise.allSettled([stuck]).finally(declare)`:                    "index.ts:2: this .finally callback never ran",
		`require("library").after(stuck, declare)`:                        "node_modules/library/index.js:1: this .then callback",
		`pulumi.deferredOutput()[0].apply(declare)`:                       "index.ts:2: the code that waits for this deferredOutput",
		`pulumi.all([pulumi.deferredOutput()[0].a]).apply(declare)`:       "index.ts:2: the code that waits for this deferredOutput",
		`const [a, set] = pulumi.deferredOutput(); set(a.apply(declare))`: "index.ts:2: the code that waits for this",
		`const a = pulumi.output(1).apply(() => b), b = a.apply(declare)`: "its Output waits for itself",
		`setTimeout(declare, 3_600_000).unref()`:                          "index.ts:2: this timer's callback never ran",
		`new Thing("new").id.apply(() => {}); stuck.finally(declare)`:     "never settled, perhaps for want of a value",
	} {
		t.Run(program, func(t *testing.T) {
			s := newStack(t).program(start + `declare()`)
			s.write("node_modules/library/index.js", `exports.after = (promise, next) => promise.then(next);`)
			s.up()
			wantText(t, steps(s.program(start+program).preview()), "delete lost")
			wantText(t, fmt.Sprint(s.logs), want, "counts as removed")
		})
	}
}

func TestWorkThatWasNotMeantToRunIsNotNamed(t *testing.T) {
	s := newStack(t).program(`const stuck = new Promise(() => {});
		pulumi.deferredOutput();
		const [later, resolve] = pulumi.deferredOutput();
		later.apply(() => {});
		resolve(new Thing("a").id);
		Promise.race([stuck, 1]).finally(() => {});
		clearTimeout(setTimeout(() => {}, 3_600_000).unref());`)
	s.up()
	wantEqual(t, fmt.Sprint(s.logs), "[]")
}
