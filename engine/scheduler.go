package engine

import (
	"slices"
	"sync"
)

// scheduler runs a run's tasks in order of arrival on a bounded number of goroutines, so that memory does not grow
// with the backlog. It also lines tasks up for the operator, who is asked one question at a time.
type scheduler struct {
	limit int
	idle  sync.WaitGroup

	mu      sync.Mutex
	backlog []*task
	workers int
	next    int
	// preparing counts the started tasks that may yet turn up with a question. The turn is not given while there
	// are any, so that questions come in the program's order and not in that of the providers' replies.
	preparing int
	waiting   []*task
	turnTaken bool
	// stalled counts the started tasks that wait for another, or for the program to declare something.
	stalled int
	// changed is closed when something happens that a task in waitUntil may be waiting for. It is nil if none waits.
	changed chan struct{}
}

// task is one registration, call or delete. Only its own goroutine may call its methods.
type task struct {
	scheduler *scheduler
	do        func(*task)
	order     int
	prepared  bool
	// retried says that the operator has asked for another try, and so is there to be asked.
	retried          bool
	hasSlot, hasTurn bool
	turn             chan struct{}
}

func (s *scheduler) submit(do func(*task)) {
	s.idle.Add(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &task{scheduler: s, do: do, order: s.next}
	s.next++
	s.wake()
	if s.workers == s.limit {
		s.backlog = append(s.backlog, t)
		return
	}
	s.workers++
	s.preparing++
	go s.work(t)
}

func (s *scheduler) work(t *task) {
	for t != nil {
		t.do(t)
		t.ready()
		t.endTurn()
		t = s.take()
		s.idle.Done()
	}
}

func (s *scheduler) take() *task {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wake()
	if len(s.backlog) == 0 {
		s.workers--
		return nil
	}
	t := s.backlog[0]
	s.backlog[0], s.backlog = nil, s.backlog[1:]
	s.preparing++
	return t
}

// wait returns when every task, and every task that those submit, has ended.
func (s *scheduler) wait() { s.idle.Wait() }

// update changes the line for the operator, and gives the turn to its head if that is now due.
func (s *scheduler) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	if !s.turnTaken && s.preparing == 0 && len(s.waiting) > 0 {
		s.turnTaken = true
		close(s.waiting[0].turn)
		s.waiting = s.waiting[1:]
	}
}

// ready says that others' questions need not wait for t. It must be called before t waits for another task.
func (t *task) ready() {
	if !t.prepared {
		t.prepared = true
		t.scheduler.update(func() { t.scheduler.preparing-- })
	}
}

// takeTurn waits until t may ask the operator. It keeps the turn until endTurn, or its own end.
func (t *task) takeTurn() {
	if t.hasTurn {
		return
	}
	s := t.scheduler
	t.turn = make(chan struct{})
	s.update(func() {
		at, _ := slices.BinarySearchFunc(s.waiting, t, func(a, b *task) int { return a.order - b.order })
		s.waiting = slices.Insert(s.waiting, at, t)
	})
	t.ready()
	<-t.turn
	t.hasTurn = true
}

func (t *task) endTurn() {
	if t.hasTurn {
		t.hasTurn = false
		t.scheduler.update(func() { t.scheduler.turnTaken = false })
	}
}
