package rafront

import (
	rb "github.com/rellab-db/rellab/relbuilder"
)

// relation reads RelaX's operators from the loosest level: union and difference.
func (p *parser) relation() relation {
	defer p.nest()()
	left := p.intersection()
	for start := p.at; ; start = p.at {
		switch {
		case p.accept("∪", "union"):
			left = p.setOperation(p.since(start), rb.Rel.Union, rb.Rel.UnionAll, left, p.intersection)
		case p.accept("-", "−", "–", `\`, "except"):
			left = p.setOperation(p.since(start), rb.Rel.Except, rb.Rel.ExceptAll, left, p.intersection)
		default:
			return left
		}
	}
}

func (p *parser) intersection() relation {
	left := p.joins()
	for start := p.at; p.accept("∩", "intersect"); start = p.at {
		left = p.setOperation(p.since(start), rb.Rel.Intersect, rb.Rel.IntersectAll, left, p.joins)
	}
	return left
}

func (p *parser) setOperation(sign rb.Origin, ofSets, ofBags func(_, _ rb.Rel) rb.Rel, left relation, right func() relation) relation {
	if p.bags {
		ofSets = ofBags
	}
	return relation{Rel: ofSets(left.Rel, right().Rel).At(sign)}
}

// joinSigns has the spellings of each kind of join that takes a condition, or is natural without one.
var joinSigns = []struct {
	kind      rb.JoinKind
	spellings []string
}{
	{rb.Inner, []string{"⨝", "⋈", "join", "inner join", "natural join"}},
	{rb.Left, []string{"⟕", "left join", "left outer join"}},
	{rb.Right, []string{"⟖", "right join", "right outer join"}},
	{rb.Full, []string{"⟗", "full join", "full outer join"}},
	{rb.Semi, []string{"⋉", "left semi join", "semi join"}},
	{rb.Anti, []string{"▷", "anti join", "anti semi join"}},
	{rb.Single, []string{"single join"}},
}

func (p *parser) joins() relation {
	left := p.unary()
	for {
		joined, ok := p.join(left)
		if !ok {
			return left
		}
		left = joined
	}
}

func (p *parser) join(left relation) (relation, bool) {
	start := p.at
	for _, sign := range joinSigns {
		if p.accept(sign.spellings...) {
			at := p.since(start)
			if p.accept("as of (") {
				return p.joinAsOf(sign.kind, left, at), true
			}
			condition, given := p.condition()
			return joined(sign.kind, left, p.unary(), condition, given, at), true
		}
	}
	switch {
	case p.accept("⋊", "right semi join"):
		at := p.since(start)
		condition, given := p.condition()
		return joined(rb.Semi, p.unary(), left, condition, given, at), true
	case !p.sees("x =") && p.accept("⨯", "×", "x", "cross join"):
		right := p.unary()
		return relation{left.Cross(right.Rel), left.mayRepeat || right.mayRepeat}, true
	case p.accept("÷", "/"):
		at := p.since(start)
		return relation{Rel: left.Divide(p.unary().Rel).At(at)}, true
	case p.accept("mark join"):
		return p.markJoin(left), true
	}
	return left, false
}

func joined(kind rb.JoinKind, left, right relation, condition rb.Expr, given bool, at rb.Origin) relation {
	result := relation{left.Join(kind, right.Rel, condition).At(at), left.mayRepeat || right.mayRepeat}
	if !given {
		// Of a shared column one copy stays, as a column of the left side, or in a right join of the right.
		result.Rel = left.NaturalJoin(kind, right.Rel).At(at).Relabel(func([]rb.Column) {})
	}
	return result
}

// condition reads what stands between a join's sign and its right side, if anything does.
func (p *parser) condition() (_ rb.Expr, given bool) {
	if p.accept("_ {") {
		condition := p.expr()
		p.expect("}")
		return condition, true
	} else if p.seesRelation() {
		return rb.Expr{}, false
	}
	if ahead := *p.scanner; ahead.seesName() {
		// A lone name with nothing to join after it is a misspelled relation.
		ahead.path()
		if ahead.rest() == "" || ahead.sees(")", "⨝", "⋈", "∪", "∩", ";") {
			return rb.Expr{}, false
		}
	}
	return p.expr(), true
}

// joinAsOf reads a time and its closing parenthesis, then a condition and a table of versions.
func (p *parser) joinAsOf(kind rb.JoinKind, left relation, at rb.Origin) relation {
	time := p.expr()
	p.expect(")")
	on := p.expr()
	return relation{left.JoinAsOf(kind, p.unary().Rel, time, on).At(at), true}
}

// markJoin reads m ← exists, or m ← any(test), then a condition and the right side.
func (p *parser) markJoin(left relation) relation {
	mark := p.name().Text
	if !p.accept(leftArrows...) {
		p.expected("←")
	}
	var test []rb.Expr
	if !p.accept("exists") {
		p.expect("any (")
		test = append(test, p.expr())
		p.expect(")")
	}
	on := p.expr()
	left.Rel = left.MarkJoin(mark, p.unary().Rel, on, test...)
	return left
}
