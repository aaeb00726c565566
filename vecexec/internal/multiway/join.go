package multiway

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
)

// Executor runs multiway joins.
type Executor struct {
	Runtime *pipeline.Runtime
	Spills  *spill.Manager
	Inputs  pipeline.Runner
}

// join is one as it runs.
type join struct {
	*joinmethod.Multiway
	runtime *pipeline.Runtime
	rows    []*pipeline.Relation
	// domains has, for each variable, a number that is above all its codes.
	domains []int
	tries   []*trie
	// read has the columns that the operators above need.
	read algebra.ColSet
}

// Run pushes the rows of a join. If its inputs do not fit in memory, it pushes none and reports that it has not run.
// d must have no predicate.
func (e Executor) Run(m *joinmethod.Multiway, d pipeline.Demand, out pipeline.Output) (hasRun bool, err error) {
	// An input's codes, their order and its trie take so much for each row. So do a worker's tables, at the most.
	const bytesPerVariable, tableBytes = 24, 4 * sparsest
	j := &join{Multiway: m, runtime: e.Runtime, read: d.Cols.Union(m.Rest.Cols())}
	for i, input := range m.Inputs {
		perRow := 0
		for _, v := range m.Variables {
			if v.Has(i) {
				perRow += bytesPerVariable + tableBytes*e.Runtime.Team().Threads
			}
		}
		buffer := e.Spills.NewBuffer("a join", d.Cols.Union(m.On.Cols()).Pick(input.Props().Output), perRow)
		defer buffer.Close()
		filters, _ := pipeline.SplitFilters(d.Filters, input.Props().Cols)
		if err := buffer.Fill(e.Inputs, input, filters); err != nil || buffer.Rows() == nil {
			return false, err
		} else if buffer.Rows().Len == 0 {
			return true, nil
		}
		j.rows = append(j.rows, buffer.Rows())
	}
	if err := j.buildTries(); err != nil {
		return true, err
	}
	_, out = e.Runtime.ApplyHere(pipeline.Demand{Where: m.Rest}, algebra.ColSet{}, out)
	return true, j.push(out)
}

func (j *join) buildTries() error {
	codes, team := make([][][]int32, len(j.Variables)), j.runtime.Team()
	j.domains, j.tries = make([]int, len(j.Variables)), make([]*trie, len(j.Inputs))
	err := team.For(len(j.Variables), func(_, v int) error {
		codes[v], j.domains[v] = j.codesOf(j.Variables[v])
		return nil
	})
	if err != nil {
		return err
	}
	return team.For(len(j.Inputs), func(_, input int) error {
		var columns []column
		for v, variable := range j.Variables {
			for i, member := range variable {
				if member.Input == input {
					columns = append(columns, column{codes[v][i], j.domains[v]})
				}
			}
		}
		j.tries[input] = newTrie(columns)
		return nil
	})
}

// push gives each morsel some values of the first variable. They are few, since one value may have most of the work.
func (j *join) push(out pipeline.Output) error {
	const morsels = 256
	values := len(j.tries[j.Variables[0][0].Input].levels[0].codes)
	size := max(1, values/morsels)
	return j.runtime.Drive((values+size-1)/size, out, func(w *pipeline.Worker) func(int) error {
		s := j.newSearch(j.newOutput(w, out))
		return func(morsel int) error { return s.run(int32(morsel*size), int32(min(values, (morsel+1)*size))) }
	})
}
