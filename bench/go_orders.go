// Writes an execution trace of about the given size: go run go_orders.go FILE BYTES
//
// Orders pass through pools of workers over blocking channels, and keep the collector busy. Some are
// annotated, and each batch of them has a goroutine of its own. It prints how many tasks it made.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/trace"
	"strconv"
	"sync"
	"sync/atomic"
)

const (
	processors      = 4
	workersPerStage = 8
	stages          = 3
	clients         = 32
	// With these, 100 MB hold over 100,000 goroutines.
	ordersPerClient = 10
	ordersPerTask   = 5
	keptOrders      = 50000
)

type order struct {
	context context.Context
	isTask  bool
	lines   [][]byte
	done    chan struct{}
}

type countingFile struct {
	file  *os.File
	bytes atomic.Int64
}

func (f *countingFile) Write(data []byte) (int, error) {
	f.bytes.Add(int64(len(data)))
	return f.file.Write(data)
}

func work(name string, in <-chan *order, pass func(*order)) {
	for o := range in {
		addLine := func() { o.lines = append(o.lines, make([]byte, 256)) }
		if o.isTask {
			trace.WithRegion(o.context, name, addLine)
		} else {
			addLine()
		}
		pass(o)
	}
}

// Returns the channel of the first stage.
func startStages() chan<- *order {
	var kept [keptOrders]atomic.Pointer[order]
	var count atomic.Int64
	pass := func(o *order) {
		kept[count.Add(1)%keptOrders].Store(o)
		close(o.done)
	}
	var first chan *order
	for stage := stages; stage > 0; stage-- {
		in := make(chan *order)
		for range workersPerStage {
			go work(fmt.Sprint("stage ", stage), in, pass)
		}
		pass = func(o *order) { in <- o }
		first = in
	}
	return first
}

func placeOrders(first chan<- *order, tasks *atomic.Int64) {
	for i := range ordersPerClient {
		o := &order{context: context.Background(), isTask: i%ordersPerTask == 0, done: make(chan struct{})}
		var task *trace.Task
		if o.isTask {
			o.context, task = trace.NewTask(o.context, "order")
			trace.Log(o.context, "order", strconv.FormatInt(tasks.Add(1), 10))
		}
		first <- o
		<-o.done
		if o.isTask {
			task.End()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: go_orders FILE BYTES")
	}
	wantedBytes, err := strconv.ParseInt(os.Args[2], 10, 64)
	check(err)
	file, err := os.Create(os.Args[1])
	check(err)
	out := &countingFile{file: file}
	runtime.GOMAXPROCS(processors)
	check(trace.Start(out))

	first := startStages()
	var tasks atomic.Int64
	for out.bytes.Load() < wantedBytes {
		var group sync.WaitGroup
		for range clients {
			group.Add(1)
			go func() {
				defer group.Done()
				placeOrders(first, &tasks)
			}()
		}
		group.Wait()
	}
	trace.Stop()
	check(file.Close())
	fmt.Println(tasks.Load())
}
