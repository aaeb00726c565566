package rellab

import (
	"context"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/stats"
)

// optimizer is what a DB keeps for planning from one statement to the next.
type optimizer struct {
	statistics stats.Cache
}

// planning is the planning of one statement.
type planning struct {
	costs *cost.Model
	// choices, if set, is told of each choice by cost.
	choices func(engine.Choice)
	// views is nil if there is no materialized view.
	views engine.Views
	// portable is set for a plan that another engine will run, whose costs are not known.
	portable bool
}

func (db *DB) planning(ctx context.Context) planning { return db.planningWith(ctx, db.settings.get()) }

func (db *DB) planningWith(ctx context.Context, s settings) planning {
	model := s.model(ctx, &db.optimizer.statistics)
	s.applyCostModel(model, db.store)
	return planning{costs: model, views: db.store.Views.ForOptimizer()}
}

func (p planning) optimize(ctx context.Context, plan algebra.Rel, s settings) (algebra.Rel, error) {
	if s.optimizerOff {
		return plan, nil
	}
	return s.rewriter.Optimize(ctx, plan, p.options(s))
}

func (p planning) options(s settings) engine.Options {
	return engine.Options{Costs: p.costs, Disabled: s.disabledRules, Choices: p.choices, Forced: p.portable, Views: p.views}
}
