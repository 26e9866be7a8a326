package nodejs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// resolve finds a program's path from its working directory. The process never changes directory, since it may run
// many stacks at once.
func resolve(workDir, name string) string {
	if filepath.IsAbs(name) || name == "" {
		return name
	}
	return workDir + string(filepath.Separator) + name
}

// systemError returns an error as Node words it, with the code that programs test for.
func systemError(vm *jsvm.VM, err error, call, name string) *goja.Object {
	code := "EIO"
	for _, known := range []struct {
		err  error
		code string
	}{
		// The order matters: ENOTDIR is also a missing path on Windows, and ENOTEMPTY is also ErrExist.
		{fs.ErrNotExist, "ENOENT"},
		{exec.ErrNotFound, "ENOENT"},
		{syscall.ENOTEMPTY, "ENOTEMPTY"},
		{syscall.EISDIR, "EISDIR"},
		{syscall.ENOTDIR, "ENOTDIR"},
		{syscall.EINVAL, "EINVAL"},
		{fs.ErrExist, "EEXIST"},
		{fs.ErrPermission, "EACCES"},
	} {
		if errors.Is(err, known.err) {
			code = known.code
			break
		}
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	thrown := vm.NewError(fmt.Sprintf("%s: %v, %s '%s'", code, err, call, name))
	for key, value := range map[string]string{"code": code, "syscall": call, "path": name} {
		vm.Define(thrown, key, vm.ToValue(value))
	}
	return thrown
}

// Files returns the module host/files. Relative paths start at workDir.
func Files(vm *jsvm.VM, workDir string) jsvm.Bindings {
	// on runs one operation on a path.
	on := func(call, name string, operation func(path string) error) {
		if err := operation(resolve(workDir, name)); err != nil {
			panic(systemError(vm, err, call, name))
		}
	}
	text := func(call string, operation func(string) (string, error)) func(string) string {
		return func(name string) (result string) {
			on(call, name, func(path string) (err error) {
				result, err = operation(path)
				return err
			})
			return result
		}
	}
	return jsvm.Bindings{
		"read": func(name string) (content goja.ArrayBuffer) {
			on("open", name, func(path string) error {
				data, err := os.ReadFile(path)
				content = vm.NewArrayBuffer(data)
				return err
			})
			return content
		},
		"write": func(name string, data []byte, flag string, mode uint32) {
			on("open", name, func(path string) error { return writeFile(path, data, flag, fs.FileMode(mode)) })
		},
		"stat": func(name string, follow bool) (status goja.Value) {
			stat := os.Lstat
			if follow {
				stat = os.Stat
			}
			on("stat", name, func(path string) error {
				info, err := stat(path)
				if err == nil {
					status = vm.Object(jsvm.Bindings{
						"mode": unixMode(info.Mode()), "size": info.Size(), "mtimeMs": info.ModTime().UnixMilli(),
					})
				}
				return err
			})
			return status
		},
		"list": func(name string) goja.Value {
			var items []any
			on("scandir", name, func(path string) error {
				entries, err := os.ReadDir(path)
				for _, entry := range entries {
					items = append(items, vm.Object(jsvm.Bindings{"name": entry.Name(), "mode": unixMode(entry.Type())}))
				}
				return err
			})
			return vm.NewArray(items...)
		},
		"makeFolder": func(name string, mode uint32, recursive bool) {
			mkdir := os.Mkdir
			if recursive {
				mkdir = os.MkdirAll
			}
			on("mkdir", name, func(path string) error { return mkdir(path, fs.FileMode(mode)) })
		},
		"remove": func(name string, recursive bool) {
			remove := os.Remove
			if recursive {
				remove = os.RemoveAll
			}
			on("rm", name, remove)
		},
		"rename": func(from, to string) {
			on("rename", from, func(path string) error { return os.Rename(path, resolve(workDir, to)) })
		},
		"symlink": func(target, name string) {
			on("symlink", name, func(path string) error { return os.Symlink(target, path) })
		},
		"chmod": func(name string, mode uint32) {
			on("chmod", name, func(path string) error { return os.Chmod(path, fs.FileMode(mode).Perm()) })
		},
		"readLink": text("readlink", os.Readlink),
		"realPath": text("realpath", filepath.EvalSymlinks),

		"separator":  string(filepath.Separator),
		"clean":      filepath.Clean,
		"cleanPosix": path.Clean,
		"volume":     filepath.VolumeName,
	}
}

// writeFile takes Node's flags: "w" or "a", and "x" to refuse a file that exists.
func writeFile(path string, data []byte, flag string, mode fs.FileMode) error {
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if strings.Contains(flag, "a") {
		flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	}
	if strings.Contains(flag, "x") {
		flags |= os.O_EXCL
	}
	file, err := os.OpenFile(path, flags, mode.Perm())
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func unixMode(mode fs.FileMode) uint32 {
	kinds := map[fs.FileMode]uint32{0: 0o100000, fs.ModeDir: 0o040000, fs.ModeSymlink: 0o120000}
	return kinds[mode.Type()] | uint32(mode.Perm())
}
