// Package ranking has the window functions that are not aggregates.
package ranking

import (
	"errors"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/vector"
)

type places = *function.Places

// Add adds the functions to a registry.
func Add(r *function.Registry) {
	s := library.Section[*function.Window]{Family: &r.Windows, Topic: "Window functions"}
	s.Add("row_number", "The row's number in its partition, from 1.", ranking(func(p places, row int, _ int64) int64 {
		return int64(row-int(p.Partitions[row].From)) + 1
	}))
	s.Add("rank", "The row number of the row's first peer.", byPeers(ranking(func(p places, row int, _ int64) int64 {
		return int64(p.Peers[row].From-p.Partitions[row].From) + 1
	})))
	s.Add("dense_rank", "The number of the row's group of peers.", byPeers(numbering(func(p places, row int, before int64) int64 {
		return before*vector.Bit(int(p.Partitions[row].From) != row) + vector.Bit(int(p.Peers[row].From) == row)
	})))
	s.Add("percent_rank", "(rank - 1) / (rows - 1), or 0 for a single row.", fraction(func(partition, peers function.Rows) float64 {
		return float64(peers.From-partition.From) / float64(max(partition.Len()-1, 1))
	}))
	s.Add("cume_dist", "The fraction of the rows that come no later than the row's last peer.", fraction(func(partition, peers function.Rows) float64 {
		return float64(peers.To-partition.From) / float64(partition.Len())
	}))
	s.Add("ntile", "The row's bucket, among so many of nearly equal size.", newWindow(function.MayFail, ntile, vector.BigInt, vector.BigInt))
	addValues(s, false)
	addValues(s, true)
}

func newWindow(traits function.Traits, compute func(places, []*vector.Vector) (*vector.Vector, error), result vector.Type, params ...vector.Type) *function.Window {
	return &function.Window{Signature: function.Signature{Params: params, Result: result, Traits: traits}, Compute: compute}
}

// numbering returns a function that gives a row a number, knowing that of the row before.
func numbering(number func(p places, row int, before int64) int64) *function.Window {
	return newWindow(function.NeverNull, func(p places, _ []*vector.Vector) (*vector.Vector, error) {
		out := vector.New(vector.BigInt, len(p.Partitions))
		numbers, before := out.Ints(), int64(0)
		for row := range numbers {
			before = number(p, row, before)
			numbers[row] = before
		}
		return out, nil
	}, vector.BigInt)
}

func ranking(number func(p places, row int, before int64) int64) *function.Window {
	f := numbering(number)
	f.Ranks = true
	return f
}

func byPeers(f *function.Window) *function.Window {
	f.UsesPeers = true
	return f
}

func fraction(of func(partition, peers function.Rows) float64) *function.Window {
	return byPeers(newWindow(function.NeverNull, func(p places, _ []*vector.Vector) (*vector.Vector, error) {
		out := vector.New(vector.Double, len(p.Partitions))
		for row, partition := range p.Partitions {
			out.Floats()[row] = of(partition, p.Peers[row])
		}
		return out, nil
	}, vector.Double))
}

var errNotPositive = errors.New("the count of ntile and the position of nth_value must be positive")

// ntile makes the first buckets one row larger than the rest.
func ntile(p places, args []*vector.Vector) (*vector.Vector, error) {
	out := new(vector.Vector)
	out.Type = vector.BigInt
	function.Start(out, args, len(p.Partitions))
	for row, partition := range p.Partitions {
		buckets, place := args[0].Ints()[row], int64(row)-int64(partition.From)
		if out.IsNull(row) {
			continue
		} else if buckets < 1 {
			return nil, errNotPositive
		}
		size, larger := int64(partition.Len())/buckets, int64(partition.Len())%buckets
		out.Ints()[row] = place/(size+1) + 1
		if place >= larger*(size+1) {
			out.Ints()[row] = (place-larger)/size + 1
		}
	}
	return out, nil
}
