package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
)

// materializeLiveTables reads into memory the sources that can be read only once, if a plan over tables may scan them again.
func (e *executor) materializeLiveTables(plan algebra.Rel) error {
	if !e.readsLive {
		return nil
	}
	scans, repeats := make(map[*catalog.Table][]*algebra.Scan), false
	algebra.WalkAll(plan, func(r algebra.Rel) {
		if scan, ok := r.(*algebra.Scan); ok && catalog.IsLive(scan.Table.Source) {
			scans[scan.Table] = append(scans[scan.Table], scan)
		}
		repeats = repeats || !r.Props().IsClosed()
	})
	for table, all := range scans {
		if len(all) == 1 && !repeats {
			continue
		}
		whole := algebra.NewScan(table, table.Name, new(algebra.IDs))
		account := e.runtime.NewAccount("the rows of " + table.Name + ", which are read twice,")
		e.liveRows = append(e.liveRows, account)
		rows, err := e.spills.Materialize(account, e, whole, whole.Columns, nil)
		if err != nil {
			return err
		}
		e.snapshots[table] = rows.Chunk
	}
	return nil
}
