package filters

import (
	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// PushFilterIntoTimeWindow drops rows before they are put in windows. A row that is dropped
// could have joined two sessions, so there only whole partitions go.
var PushFilterIntoTimeWindow = engine.Rule{
	Name: "push-filter-into-time-window",
	Law:  "σ[p](window(R)) = window(σ[p](R)), if p reads only R and cannot fail, and of sessions reads only their partition",
	Match: engine.Over(func(f *Filter, w *TimeWindow) Rel {
		movable := func(e Expr) bool {
			if w.Kind == Session {
				return IsSafe(e) && RespectsEquality(e) && e.Cols().SubsetOf(SetOf(w.Partition...))
			}
			return IsSafe(e) && e.Cols().SubsetOf(w.Input.Props().Cols)
		}
		return pushBelow(f, w, movable, engine.Refusal("the condition reads the window, can fail, or could split a session"))
	}),
}
