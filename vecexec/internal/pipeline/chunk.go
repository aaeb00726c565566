package pipeline

import "github.com/rellab-db/rellab/vector"

// Take returns a copy of some rows of a chunk.
func Take(chunk *vector.Chunk, rows []int32) *vector.Chunk {
	taken := &vector.Chunk{Len: len(rows), Columns: make([]*vector.Vector, len(chunk.Columns))}
	for i, v := range chunk.Columns {
		taken.Columns[i] = v.Take(rows)
	}
	return taken
}

// Slice returns a view of the rows from..to of a chunk.
func Slice(chunk *vector.Chunk, from, to int) *vector.Chunk {
	view := &vector.Chunk{Len: to - from, Columns: make([]*vector.Vector, len(chunk.Columns))}
	for i, v := range chunk.Columns {
		view.Columns[i] = v.Slice(from, to)
	}
	return view
}

// Footprint returns the memory that a copy of a chunk's rows would take.
func Footprint(chunk *vector.Chunk) (bytes int) {
	for _, v := range chunk.Columns {
		bytes += v.Footprint()
	}
	return bytes
}

// Remap replaces each index by the entry of table at that index. A nil table changes nothing.
func Remap(places, table []int32) {
	if table != nil {
		for i, place := range places {
			places[i] = table[place]
		}
	}
}
