package jsruntime_test

import (
	"strings"
	"testing"
)

func TestTheBoundaryFailsTheRunThoughItIsCaught(t *testing.T) {
	const library = `
		const os = require("os"), https = require("https");
		exports.passesItOn = () => new Promise((resolve, reject) => { try { https.get("a") } catch (e) { reject(e) } });
		exports.rewords = () => { try { os.cpus() } catch { throw new Error("no") } };
		exports.fallsBack = async () => { try { return await fetch("a") } catch { return [] } };
		exports.inPromise = () => { try { return new Promise(() => os.cpus()) } catch {} };
		exports.quietly = (f) => { try { f() } catch {} };`
	for call, want := range map[string]string{
		`await fetch("a")`:                                          "fetch is not available",
		`require("crypto").createHash("ripemd160")`:                 `the hash "ripemd160"`,
		`require("fs").createReadStream("a")`:                       "fs.createReadStream",
		`require("fs").statfsSync(".")`:                             "fs.statfsSync is not available",
		`new AbortController()`:                                     "AbortController is not available",
		`new Intl.DateTimeFormat()`:                                 "Intl.DateTimeFormat",
		`(1).toLocaleString("de-DE")`:                               `the locale "de-DE"`,
		`(1).toLocaleString("en", { style: "percent" })`:            `style: "percent"`,
		`"a".localeCompare("b", "sv")`:                              `the locale "sv"`,
		`new Date().toLocaleDateString("en-US", { month: "long" })`: `month: "long"`,
		`new (require("@pulumi/aws").lambda.CallbackFunction)("f")`: "closures",
		`pulumi.automation.LocalWorkspace`:                          "pulumi.automation",
		`require(["./", "unbundled"].join(""))`:                     "need a literal path",
		`await library.passesItOn()`:                                "https.get",
		`library.rewords()`:                                         "os.cpus",
		`await library.fallsBack()`:                                 "fetch",
		`await library.inPromise()`:                                 "os.cpus",
		`library.quietly(() => require("os").cpus())`:               "os.cpus",
	} {
		s := stackOf(t, files{"node_modules/library/index.js": library, "unbundled.js": ""})
		s.program(`new Thing("kept")`).up()
		s.program("import * as library from 'library';\nasync function main() { " + call + "; new Thing('kept') }\n" +
			"main().catch(() => new Thing('fallback'))")
		wantText(t, s.fault().Error(), "index.ts:2", want)
		wantEqual(t, steps(s.program(`new Thing("kept")`).preview()), "")
	}
}

func TestAPackageMayTestForAFeature(t *testing.T) {
	s := stackOf(t, files{"node_modules/library/index.js": `
		let cores = 1;
		try { cores = require("os").cpus().length } catch (unused) {}
		function format() { return new Intl.NumberFormat() }
		exports.facts = () => {
			let formats = true;
			try { [1].forEach(format) } catch { formats = false }
			return [cores, formats, typeof AbortController];
		}`})
	s.program(`import { facts } from "library"; export const n = facts();
		try { require(["./", "absent"].join("")) } catch {}`)
	wantJSON(t, s.up().Field("n"), `[1, false, "undefined"]`)
}

func TestADynamicProviderCannotHideTheBoundary(t *testing.T) {
	s := newDynamicStack(t)
	s.program(`class Note extends pulumi.dynamic.Resource {}
		new Note({ create: async () => ({ id: "1" }), delete: async () => { try { await fetch("a") } catch {} } }, "note", {})`).up()
	_, err := s.program(`new Thing("other")`).tryUp()
	if err == nil || !strings.Contains(err.Error(), "fetch is not available") {
		t.Errorf("got %v", err)
	}
	wantEqual(t, steps(s.preview()), "delete note")
}
