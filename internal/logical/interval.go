package logical

import (
	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/vector"
)

// Micros returns the length of an INTERVAL, and whether it has one: months differ in length, and
// an interval of over a thousand years could overflow a time.
func Micros(v vector.Value) (int64, bool) {
	const longest = 1000 * 366 * civil.MicrosPerDay
	if v.Type != vector.Interval || v.IsNull() || v.Interval().Months != 0 || v.Interval().Nanos != 0 {
		return 0, false
	}
	micros, fits := v.Interval().Length().Int64()
	return micros, fits && -longest <= micros && micros <= longest
}
