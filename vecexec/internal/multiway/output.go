package multiway

import (
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

// output gathers the rows under complete bindings into batches.
type output struct {
	tries []*trie
	// ended returns an error once the query is cancelled.
	ended func() error
	// nodes has each input's node at the deepest level that is bound.
	nodes []int32
	// read has the inputs whose columns are needed. Each of the others only repeats a row, as often as it has rows of its own,
	// and repeating has those that may have more than one.
	read      []source
	isRead    []bool
	repeating []int
	// batch is the last of a chain, which has one for each input that is read.
	batch          *eval.Batch
	pass           pipeline.Push
	size, capacity int
}

// source is an input that is read.
type source struct {
	input int
	batch *eval.Batch
	// row is its part of the row that is being made, and rows that of those in the batch.
	row  int32
	rows []int32
}

func (j *join) newOutput(w *pipeline.Worker, out pipeline.Output) *output {
	o := &output{tries: j.tries, ended: j.runtime.Team().Context.Err, nodes: make([]int32, len(j.Inputs)), batch: j.runtime.NewBatch(), capacity: j.runtime.Budget().Rows}
	for i, input := range j.Inputs {
		if o.isRead = append(o.isRead, j.read.Intersects(input.Props().Cols)); o.isRead[i] {
			if len(o.read) > 0 {
				o.batch = eval.NewBatch(o.batch)
			}
			j.rows[i].AddTo(o.batch)
			o.read = append(o.read, source{input: i, batch: o.batch, rows: make([]int32, o.capacity)})
		} else if !j.tries[i].isUnique {
			o.repeating = append(o.repeating, i)
		}
	}
	o.pass = out.Consume(w, o.batch)
	return o
}

// onlyCounts reports whether the bindings of the last variable, which some lists have, all give the same rows.
func (o *output) onlyCounts(lists []list) bool {
	for i := range lists {
		if input := lists[i].input; o.isRead[input] || !o.tries[input].isUnique {
			return false
		}
	}
	return true
}

// copies returns how often the inputs that are not read repeat each row of the binding. It is a float, since a product of
// many inputs can pass any integer. No run would then live to see the last copy.
func (o *output) copies() float64 {
	copies := 1.0
	for _, input := range o.repeating {
		copies *= float64(len(o.tries[input].rowsUnder(o.nodes[input])))
	}
	return copies
}

// expand adds the product of the rows that the sources from a position on have under the binding, each some times.
func (o *output) expand(position int, copies float64) error {
	if position == len(o.read) {
		return o.repeat(int(min(copies, 1<<62)))
	}
	s := &o.read[position]
	for _, s.row = range o.tries[s.input].rowsUnder(o.nodes[s.input]) {
		if err := o.expand(position+1, copies); err != nil {
			return err
		}
	}
	return nil
}

// repeat adds copies of the row that is being made.
func (o *output) repeat(copies int) error {
	for copies > 0 {
		added := min(copies, o.capacity-o.size)
		for i := range o.read {
			s := &o.read[i]
			for k := range added {
				s.rows[o.size+k] = s.row
			}
		}
		if o.size, copies = o.size+added, copies-added; o.size == o.capacity {
			if err := o.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *output) flush() error {
	if o.size == 0 {
		return nil
	} else if len(o.read) == 0 {
		o.batch.Range(0, o.size)
	}
	for _, s := range o.read {
		s.batch.Pair(nil, s.rows[:o.size])
	}
	if o.size = 0; o.ended() != nil {
		return o.ended()
	}
	return o.pass()
}
