package jsruntime

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/bundler"
)

// standIn returns what takes the place of a part of Node, and reaches the boundary when it is used.
func (b *boundary) standIn(name string) goja.Value {
	return b.vm.Invoke(b.sdk.load("globals/missing").Get("missingModule"), b.vm.ToValue(name))
}

// missingGlobals lists Node's globals that Cairn lacks.
const missingGlobals = "AbortController AbortSignal Atomics Blob BroadcastChannel CompressionStream CustomEvent " +
	"DOMException DecompressionStream Event EventTarget File FormData Headers MessageChannel ReadableStream Request " +
	"Response SharedArrayBuffer TextDecoderStream TextEncoderStream TransformStream " +
	"WebAssembly WebSocket WritableStream"

// defineMissingGlobals gives each of them a stand-in that names it, where there would be a ReferenceError that a
// program could catch. One that the code tests for stays undefined, so that the test gives the true answer.
func (b *boundary) defineMissingGlobals() {
	global, code := b.vm.GlobalObject(), b.bundle.stored.Code
	for name := range strings.FieldsSeq(missingGlobals) {
		if !strings.Contains(code, name) {
			continue
		}
		tests := []string{"typeof " + name, "." + name, `"` + name + `"`}
		if !slices.ContainsFunc(tests, func(test string) bool { return strings.Contains(code, test) }) {
			b.vm.Lazy(global, name, func() goja.Value { return b.standIn(name) })
		}
	}
}

// rareMembers lists the functions that Node has in a module, and that the SDK's neither has nor names as missing.
func rareMembers(module string) string {
	return map[string]string{
		"assert":  "CallTracker",
		"buffer":  "Blob File isAscii isUtf8 transcode",
		"console": "Console clear count countReset dirxml groupCollapsed timeLog timeStamp",
		"crypto": "Certificate ECDH Hash Hmac KeyObject checkPrime checkPrimeSync diffieHellman generateKey " +
			"generateKeySync generatePrime generatePrimeSync getCipherInfo getCiphers getCurves getDiffieHellman " +
			"getFips getHashes hkdf privateEncrypt publicDecrypt randomFill",
		"events": "addAbortListener getEventListeners getMaxListeners listenerCount on once setMaxListeners",
		"fs": "Dir Dirent ReadStream Stats WriteStream chown exists fchmod fchmodSync fchown fchownSync fdatasync " +
			"fdatasyncSync fstat fsync fsyncSync ftruncate ftruncateSync futimes futimesSync lchown lchownSync link " +
			"lutimes lutimesSync openAsBlob opendir readv readvSync statfs statfsSync truncate unwatchFile utimes " +
			"writev writevSync",
		"fs/promises": "lchmod lchown lutimes statfs",
		"module":      "Module findSourceMap isBuiltin register",
		"os":          "availableParallelism getPriority machine setPriority",
		"path":        "matchesGlob toNamespacedPath",
		"process": "availableMemory constrainedMemory dlopen getBuiltinModule getegid geteuid getgid getgroups " +
			"getuid loadEnvFile resourceUsage setegid seteuid setgid setuid",
		"timers/promises": "setInterval",
		"url":             "domainToASCII domainToUnicode urlToHttpOptions",
		"util": "MIMEParams MIMEType aborted debug formatWithOptions getSystemErrorMap getSystemErrorName isBoolean " +
			"isBuffer isDate isError isFunction isNull isNullOrUndefined isNumber isObject isPrimitive isRegExp " +
			"isString isSymbol isUndefined log stripVTControlCharacters toUSVString",
	}[module]
}

// defineRareMembers gives the program's own files a stand-in for each, where there would be a TypeError that they
// could catch. A package finds undefined, since packages test for these and have their own ways to do without.
func (b *boundary) defineRareMembers(module string, exports *goja.Object) {
	for name := range strings.FieldsSeq(rareMembers(module)) {
		if !strings.Contains(b.bundle.stored.Code, name) || exports.Get(name) != nil {
			continue
		}
		b.vm.Getter(exports, name, func(goja.Value) goja.Value {
			if bundler.InPackage(b.callStack.runningFile()) {
				return goja.Undefined()
			}
			return b.standIn(module + "." + name)
		})
	}
}
