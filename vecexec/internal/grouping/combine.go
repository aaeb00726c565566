package grouping

import (
	"math/bits"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// partitionGroups is about how many groups a partition should have, to stay in cache.
const partitionGroups = 1 << 14

// Combine merges the groups of parts that agree on the key columns at positions, into
// Groups that empty makes. No two of the results share a key. parts stay as they are.
func Combine(team parallel.Team, parts []*Groups, positions []int, empty func() *Groups) ([]*Groups, error) {
	total, partitions := 0, 1
	for _, part := range parts {
		total += part.Keys.Len()
	}
	if len(positions) > 0 {
		partitions = 1 << min(bits.Len(uint(total/partitionGroups)), 10)
	}
	split, err := Split(team, parts, positions, partitions, keys.ForCache)
	if err != nil {
		return nil, err
	}
	results, last := make([]*Groups, partitions), make([]*Groups, team.Threads)
	return results, team.For(partitions, func(worker, partition int) error {
		results[partition] = empty()
		if last[worker] != nil {
			results[partition].Keys.Recycle(last[worker].Keys)
		}
		last[worker] = results[partition]
		return split.MergeInto(results[partition], partition, 0)
	})
}

// Partitions is groups that are sorted into partitions by some of their keys.
type Partitions struct {
	sources []source
	ranges  *ranges
}

type source struct {
	*Groups
	keys           []*vector.Vector
	starts, groups []int32
}

// Split assigns the groups of parts to n partitions by the key columns at positions. With keys.ForCache, n must be a
// power of two. With keys.ForDisk, the partitions are those of [keys.Partition].
func Split(team parallel.Team, parts []*Groups, positions []int, n int, purpose keys.Purpose) (*Partitions, error) {
	p, total := &Partitions{sources: make([]source, len(parts))}, 0
	for i, part := range parts {
		all := part.Keys.Keys()
		p.sources[i].Groups, total = part, total+part.Keys.Len()
		for _, position := range positions {
			p.sources[i].keys = append(p.sources[i].keys, all[position])
		}
	}
	if n == 1 {
		team = team.Alone()
	} else if purpose == keys.ForCache {
		p.ranges = newRanges(p.sources, total, n)
	}
	return p, team.For(len(parts), func(_, i int) error {
		p.split(&p.sources[i], n, purpose)
		return nil
	})
}

// ranges partitions by the high bits of a key of one column. Unlike a hash, that keeps
// dense keys dense, so that each partition can index a small array.
type ranges struct {
	bounds vector.Bounds
	shift  int
}

// newRanges returns nil unless the key is one integer, and dense enough to spread evenly.
func newRanges(sources []source, groups, partitions int) *ranges {
	var bounds vector.Bounds
	for _, s := range sources {
		switch v := s.keys[0]; {
		case v.Len == 0:
		case len(s.keys) > 1 || v.Type.IsBytes() || !v.Bounds.Known:
			return nil
		case bounds.Known:
			bounds = bounds.Union(v.Bounds)
		default:
			bounds = v.Bounds
		}
	}
	if width := bounds.Width(); width >= uint64(64*partitions) && width <= uint64(16*groups) {
		return &ranges{bounds, bits.Len64(width) - bits.Len(uint(partitions-1))}
	}
	return nil
}

func (p *Partitions) split(s *source, partitions int, purpose keys.Purpose) {
	n := s.Keys.Len()
	if partitions == 1 {
		s.starts, s.groups = []int32{0, int32(n)}, selection.All(n)
		return
	}
	places, views := make([]int32, n), make([]*vector.Vector, len(s.keys))
	var scratch vector.Vector
	for from := 0; from < n; from += 8 * vector.BatchSize {
		to := min(n, from+8*vector.BatchSize)
		for i, key := range s.keys {
			views[i] = key.Slice(from, to)
		}
		if p.ranges == nil {
			copy(places[from:], keys.Partition(views, to-from, partitions, purpose))
			continue
		}
		v := views[0].Widened(&scratch)
		for i, x := range v.Ints() {
			if !v.IsNull(i) {
				places[from+i] = int32(uint64(x-p.ranges.bounds.Min) >> (p.ranges.shift & 63))
			}
		}
	}
	s.starts, s.groups = selection.SortByCounting(nil, nil, places, partitions)
}

// MergeInto adds the groups of one partition to result, whose keys are the columns that they were split by. It
// reserves room for them, and for so many more.
func (p *Partitions) MergeInto(result *Groups, partition, more int) error {
	var taken []*vector.Vector
	total := more
	for _, s := range p.sources {
		total += int(s.starts[partition+1] - s.starts[partition])
	}
	result.Reserve(min(total, 4*partitionGroups))
	for _, s := range p.sources {
		for left := s.groups[s.starts[partition]:s.starts[partition+1]]; len(left) > 0; {
			from := left[:min(len(left), vector.BatchSize)]
			left = left[len(from):]
			for i, key := range s.keys {
				if i == len(taken) {
					taken = append(taken, &vector.Vector{Type: key.Type})
				}
				taken[i].Gather(key, from)
			}
			if r := p.ranges; r != nil {
				low := r.bounds.Min + int64(partition)<<r.shift
				taken[0].Bounds = vector.Between(low, low+min(1<<r.shift-1, r.bounds.Max-low))
			}
			groups := result.Assign(taken, len(from))
			for i, accumulator := range result.Accumulators {
				if err := accumulator.Merge(groups, s.Accumulators[i], from); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
