package web

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/position"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// address names an operator: Node, as [operatorAt] counts, of the plan at Step among a query's plans.
type address struct {
	Text string `json:"text"`
	// Run is new each time that the user runs the query, so that changes to the data are seen.
	Run string `json:"run"`
	// CostModel is for [setCosts].
	CostModel string `json:"costModel"`
	// BufferPages and JoinOrder, if set, are the settings of those names.
	BufferPages string `json:"bufferPages"`
	JoinOrder   string `json:"joinOrder"`
	// Laws is a text of laws. The moves can name those that are proved.
	Laws  string `json:"laws"`
	Moves []move `json:"moves"`
	// Engine, if set, adds the optimizer's steps after the moves.
	Engine rewrite.Engine `json:"engine"`
	// Orders says that Step counts join orders, and not the steps of a derivation. Pinned is a second order.
	Orders bool `json:"orders"`
	Step   int  `json:"step"`
	Pinned int  `json:"pinned"`
	Node   int  `json:"node"`
	// Sets asks for the operator's rows without duplicates.
	Sets bool `json:"sets"`
	// Opened shows the definition of each division, and each δ that sets imply.
	Opened bool `json:"opened"`
}

// among returns a position in a list, or the last one if it is out of range.
func among(position, count int) int {
	if position < 0 || position >= count {
		return count - 1
	}
	return position
}

// session returns the DB with the settings and the laws of an address, which are no other request's concern.
func (s *server) session(ctx context.Context, at address) (*rellab.DB, error) {
	db := s.db.Session()
	if err := setCosts(ctx, db, at.CostModel); err != nil {
		return nil, err
	}
	for name, value := range map[string]string{"buffer_pages": at.BufferPages, "join_order": at.JoinOrder} {
		if value == "" {
			continue
		} else if err := db.Set(name, value); err != nil {
			return nil, err
		}
	}
	optimizer := db.Optimizer()
	proved := s.provedRules(ctx, at.Laws)
	isReplaced := func(old engine.Rule) bool {
		return slices.ContainsFunc(proved, func(rule engine.Rule) bool { return rule.Name == old.Name })
	}
	optimizer.Extra = slices.Concat(proved, slices.DeleteFunc(optimizer.Extra, isReplaced))
	if len(at.Moves) > 0 && at.Moves[0].Released {
		optimizer.Extra = append(optimizer.Extra, narrowDependentJoin)
	}
	return db, db.SetOptimizer(optimizer)
}

// setCosts chooses a cost model. Without a name it keeps that of the DB, but leaves out the time that an operator takes to start.
// On the small tables of a course, that time would be nearly all of each cost, and would hide what a rewrite saves.
func setCosts(ctx context.Context, db *rellab.DB, model string) error {
	if model != "" {
		return db.Set("cost_model", model)
	}
	weights := db.Costs(ctx).Weights
	weights.Start = 0
	text, err := json.Marshal(weights)
	if err != nil {
		return err
	}
	return db.Set("cost_weights", string(text))
}

const queryName = "query"

// relation returns the last query of a text. Any other statement is refused, since a link can hold one.
func (s *server) relation(ctx context.Context, name, text string) rb.Rel {
	script, err := s.db.PrepareIn(ctx, "", name, text)
	if err != nil {
		return s.db.Builder().Failed(err)
	} else if len(script) == 0 {
		return s.db.Builder().Failed(errors.New("the query is empty"))
	}
	for _, statement := range script {
		if !statement.IsQuery() {
			return s.db.Builder().Failed(position.File{Name: name, Text: text}.Errorf(statement.Statement.Pos(),
				"the page runs only queries; other statements go in a script that -d opens"))
		}
	}
	return script[len(script)-1].Relation()
}

func (s *server) check(ctx context.Context, at address) ([]fault, error) {
	if _, err := s.relation(ctx, queryName, at.Text).BuildContext(ctx); err != nil {
		return []fault{faultIn(position.File{Name: queryName, Text: at.Text}, err)}, nil
	}
	return []fault{}, nil
}
