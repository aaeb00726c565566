package stream

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

// versionState is the state of a temporal join, FOR SYSTEM_TIME AS OF. It has the rows that wait for the versions of
// their time, and for each key the versions that those may need. The latest version of a key is kept for ever.
type versionState struct {
	*releaser
	join *algebra.VersionJoin
	// known has the versions that the clock has passed, in order of time.
	known backlog
}

func newVersionState(o *operator, j *algebra.VersionJoin) *versionState {
	return &versionState{releaser: newReleaser(o, j), join: j, known: newBacklog(o.inlets[1].columns)}
}

func (s *versionState) advance(bounds []int64) error {
	bound := slices.Min(bounds)
	left := s.inputs[0].release(bound)
	s.known.rows.AppendChunk(s.inputs[1].release(bound).Chunk)
	if left.Len > 0 {
		s.rescanned += s.known.rows.Len()
		rows, err := s.compute(left, s.known.all())
		if err == nil {
			err = s.emit(sortedBy(rows, s.join.At))
		}
		if err != nil {
			return err
		}
	}
	if s.known.needsCompaction() {
		s.dropReplaced()
	}
	return s.setStateSize(s.bytes() + s.known.bytes(0))
}

// dropReplaced keeps only the last of the known versions of each key.
func (s *versionState) dropReplaced() {
	key := s.known.all().PlainColumns(s.join.Versions.Partition)
	latest := make(map[string]int32)
	var keyer keyEncoder
	for row := range s.known.rows.Len() {
		latest[string(keyer.encode(key, row))] = int32(row)
	}
	s.known.compact(func(visit func(*int32)) {
		for _, row := range latest {
			visit(&row)
		}
	})
}

// sortedBy returns the rows in the order of a column of times. Ties keep theirs.
func sortedBy(r *pipeline.Relation, c *algebra.Column) *pipeline.Relation {
	var queue timeQueue
	for row, times := 0, r.Column(c); row < r.Len; row++ {
		queue.push(timedRowAt(times, row, int32(row)))
	}
	return &pipeline.Relation{Chunk: pipeline.Take(r.Chunk, queue.popBefore(math.MaxInt64)), Schema: r.Schema}
}
