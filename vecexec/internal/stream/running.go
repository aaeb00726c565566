package stream

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/aggregation"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// runningCall is a ranking, or an aggregate from the start of the partition, with its total for each.
type runningCall struct {
	algebra.WindowCall
	totals function.Accumulator
}

func newRunningCall(call algebra.WindowCall) *runningCall {
	if call.Window != nil {
		return &runningCall{WindowCall: call}
	}
	return &runningCall{call, call.Fn.NewAccumulator()}
}

// steps divides the new rows into the steps by which a running total grows: single rows, or groups of peers.
type steps struct {
	// of has the step of each row, and partition the number of each step's partition.
	of, partition []int32
}

func (s *overState) addRunning(result *pipeline.Relation, touched []*overPartition) error {
	if len(s.running) == 0 {
		return nil
	}
	var orderColumns []*algebra.Column
	for _, key := range s.window.Order {
		orderColumns = append(orderColumns, key.Col)
	}
	orderKey, n := result.PlainColumns(orderColumns), result.Len
	rows, peers := steps{of: make([]int32, n)}, steps{of: make([]int32, n)}
	ranks := map[string][]int64{"row_number": make([]int64, n), "rank": make([]int64, n), "dense_rank": make([]int64, n)}
	numbers, sparse, dense := ranks["row_number"], ranks["rank"], ranks["dense_rank"]
	var previous []byte
	for _, p := range touched {
		var rank int64
		for i, row := range p.fresh {
			p.count++
			if key := s.encoder.encode(orderKey, int(row)); i == 0 || string(key) != string(previous) {
				previous, rank, p.peers = append(previous[:0], key...), p.count, p.peers+1
				peers.partition = append(peers.partition, p.number)
			}
			rows.partition = append(rows.partition, p.number)
			rows.of[row], peers.of[row] = int32(len(rows.partition)-1), int32(len(peers.partition)-1)
			numbers[row], sparse[row], dense[row] = p.count, rank, p.peers
		}
	}
	for _, call := range s.running {
		if call.Window != nil {
			result.AddColumn(call.Col, vector.Wrap(vector.BigInt, vector.Ints, ranks[call.Window.Name]))
			continue
		}
		by := peers
		if call.Frame.Unit == algebra.Rows {
			by = rows
		}
		call.totals.Grow(len(s.partitions))
		values, err := call.extend(result, by)
		if err != nil {
			return err
		}
		result.AddColumn(call.Col, values.Take(by.of))
	}
	return nil
}

// extend adds rows to the totals, and returns the total after each step.
func (c *runningCall) extend(rows *pipeline.Relation, by steps) (*vector.Vector, error) {
	own, sums, all := c.Fn.NewAccumulator(), c.Fn.NewAccumulator(), selection.All(len(by.partition))
	own.Grow(len(all))
	sums.Grow(len(all))
	batch := eval.NewBatch(nil)
	rows.AddTo(batch)
	add := aggregation.CompileCall(c.AggregateCall, batch)
	for from := 0; from < rows.Len; from += vector.BatchSize {
		batch.Range(from, min(rows.Len, from+vector.BatchSize))
		if err := add(own, by.of[from:from+batch.Len]); err != nil {
			return nil, err
		}
	}
	// Each step is added to its partition's total, which is then copied. So sums round alike however rows are released.
	for step := range all {
		err := c.totals.Merge(by.partition[step:step+1], own, all[step:step+1])
		if err == nil {
			err = sums.Merge(all[step:step+1], c.totals, by.partition[step:step+1])
		}
		if err != nil {
			return nil, err
		}
	}
	return sums.Result()
}
