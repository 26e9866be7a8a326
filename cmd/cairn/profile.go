package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime/pprof"
	"time"

	"github.com/cairn/cairn/cmd/internal/collector"
)

// profile writes cpu.pprof to a folder, and heap.pprof as of the moment when most was live, until stop is called.
// Neither holds any of the program's data.
func profile(folder string) (stop func() error, err error) {
	cpu, err := os.Create(filepath.Join(folder, "cpu.pprof"))
	if err != nil {
		return nil, err
	}
	if err := pprof.StartCPUProfile(cpu); err != nil {
		return nil, errors.Join(err, cpu.Close())
	}
	ending, ended := make(chan struct{}), make(chan error)
	go func() { ended <- watchHeap(filepath.Join(folder, "heap.pprof"), ending) }()
	return func() error {
		close(ending)
		pprof.StopCPUProfile()
		return errors.Join(<-ended, cpu.Close())
	}, nil
}

func watchHeap(path string, ending <-chan struct{}) error {
	for peak, ticks := uint64(0), time.Tick(20*time.Millisecond); ; {
		select {
		case <-ending:
			return nil
		case <-ticks:
		}
		live := collector.LiveHeap()
		if live <= peak {
			continue
		}
		peak = live
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		if err := errors.Join(pprof.WriteHeapProfile(file), file.Close()); err != nil {
			return err
		}
	}
}
