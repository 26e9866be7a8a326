package engine

import (
	"fmt"
	"sync/atomic"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// The limits of what a program may declare. A language checks those that it must, to fail before it runs out of
// memory; the engine checks all of them for every program.
const (
	// MaxResources bounds one stack.
	MaxResources = 200_000
	// MaxNesting and MaxValues bound one resource's inputs, one component's outputs or one function's arguments.
	MaxNesting = 200
	MaxValues  = 1 << 22
	// maxText bounds the text of all that one run declares, so that the state that comes of it can be read back.
	maxText = 512 << 20
)

// valueSize is the size of a value, in which a part that it holds twice counts twice.
type valueSize struct{ values, text int }

func (e *valueSize) add(v resource.Value, depth int) error {
	e.values++
	e.text += len(v.Text())
	switch {
	case depth > MaxNesting:
		return fmt.Errorf("a value is nested more than %d deep, which is the limit", MaxNesting)
	case e.values > MaxValues:
		return fmt.Errorf("it holds more than %d values, which is the limit", MaxValues)
	}
	for _, item := range v.Items() {
		if err := e.add(item, depth+1); err != nil {
			return err
		}
	}
	for key, field := range v.Fields() {
		e.text += len(key)
		if err := e.add(field, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// limits counts what one run has declared.
type limits struct{ goals, text atomic.Int64 }

// countValue refuses a value that is past the limits, and counts it towards the stack's text.
func (l *limits) countValue(v resource.Value) error {
	var size valueSize
	if err := size.add(v, 0); err != nil {
		return err
	}
	if l.text.Add(int64(size.text)) > maxText {
		return fmt.Errorf("the stack's inputs and outputs come to more than %d MiB, which is the limit; "+
			"pass large files as assets", maxText>>20)
	}
	return nil
}

func (l *limits) countGoal(goal *Goal) error {
	if l.goals.Add(1) > MaxResources {
		return fmt.Errorf("the program declares more than %d resources, which is the limit for one stack", MaxResources)
	}
	if roleOf(goal.Type, goal.Custom) == plan.Component {
		return nil // its inputs are not kept
	}
	return l.countValue(goal.Inputs)
}
