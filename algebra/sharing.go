package algebra

// SharedPlans returns the shared plans that plan reads, directly or not, each after those that it reads.
func SharedPlans(plan Rel) []*Shared {
	var all []*Shared
	seen := make(map[*Shared]bool)
	var visit func(Rel)
	visit = func(r Rel) {
		if scan, ok := r.(*SharedScan); ok && !seen[scan.Shared] {
			seen[scan.Shared] = true
			Walk(scan.Shared.Plan, visit)
			all = append(all, scan.Shared)
		}
	}
	Walk(plan, visit)
	return all
}

// WalkAll is [Walk] over plan and, once each, the shared plans that it reads.
func WalkAll(plan Rel, visit func(Rel)) {
	Walk(plan, visit)
	for _, shared := range SharedPlans(plan) {
		Walk(shared.Plan, visit)
	}
}

// Relink returns plan with new plans for some of the shared ones that it reads. The
// new plans may scan the old ones. Each has the columns that are read from it.
func Relink(plan Rel, plans map[*Shared]Rel) Rel {
	if len(plans) == 0 {
		return plan
	}
	linked := make(map[*Shared]*Shared)
	var relink func(Rel) Rel
	relink = func(r Rel) Rel {
		scan, ok := r.(*SharedScan)
		if !ok {
			return MapInputs(r, relink)
		}
		old := scan.Shared
		if linked[old] == nil {
			body := plans[old]
			if body == nil {
				body = old.Plan
			}
			linked[old] = old
			body = relink(body)
			if body != old.Plan {
				linked[old] = &Shared{Name: old.Name, Plan: body, View: old.View, Place: old.Place}
			}
		}
		if linked[old] == old {
			return scan
		}
		return NewSharedScan(linked[old], scan.Columns, scan.Sources)
	}
	return relink(plan)
}

// MapPlans returns plan with f applied to each shared plan that it reads, and to itself.
func MapPlans(plan Rel, f func(Rel) Rel) Rel {
	plans := make(map[*Shared]Rel)
	for _, shared := range SharedPlans(plan) {
		if mapped := f(shared.Plan); mapped != shared.Plan {
			plans[shared] = mapped
		}
	}
	return Relink(f(plan), plans)
}

// Transform returns plan with f applied to each operator after its inputs, in shared plans too.
func Transform(plan Rel, f func(Rel) Rel) Rel {
	var visit func(Rel) Rel
	visit = func(r Rel) Rel { return f(MapInputs(r, visit)) }
	return MapPlans(plan, visit)
}
