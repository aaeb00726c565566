package console

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/present"
)

func (r request) plan(ctx context.Context, query string) error {
	return r.picture(ctx, query, rellab.Logical)
}

func (r request) explain(ctx context.Context, query string) error {
	return r.picture(ctx, query, rellab.Physical)
}

func (r request) picture(ctx context.Context, query string, stage rellab.Stage) (err error) {
	var block present.Block
	if block.Text, err = r.db.Explain(ctx, r.query(query), rellab.ExplainOptions{Stage: stage}); err != nil {
		return err
	}
	if block.SVG, err = r.db.Explain(ctx, r.query(query), rellab.ExplainOptions{Stage: stage, Format: "svg"}); err != nil {
		return err
	}
	return r.screen.Show(block)
}

func (r request) algebra(ctx context.Context, query string) error {
	text, err := r.db.Explain(ctx, r.query(query), rellab.ExplainOptions{Stage: rellab.Logical, Format: "algebra"})
	if err != nil {
		return err
	}
	return r.say(text)
}

// analyzed is an operator in the JSON of EXPLAIN ANALYZE.
type analyzed struct {
	Op, Detail string
	Estimated  float64 `json:"est_rows"`
	Rows       float64
	Inputs     []analyzed
}

func (a analyzed) outline() *algebra.Outline {
	ratio := max(a.Estimated, 1) / max(a.Rows, 1)
	notes := fmt.Sprintf("(~%.0f rows, %.0f actual, q-error %.1f)", a.Estimated, a.Rows, max(ratio, 1/ratio))
	outline := &algebra.Outline{Op: a.Op, Detail: strings.TrimSpace(a.Detail + "  " + notes)}
	for _, input := range a.Inputs {
		outline.Inputs = append(outline.Inputs, input.outline())
	}
	return outline
}

func (r request) estimates(ctx context.Context, query string) error {
	text, err := r.db.Explain(ctx, r.query(query), rellab.ExplainOptions{Analyze: true, Format: "json"})
	if err != nil {
		return err
	}
	var root analyzed
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		return err
	}
	return r.say(root.outline().String())
}

func (r request) steps(ctx context.Context, query string) error {
	derivation, err := r.db.Derive(ctx, r.query(query))
	if err == nil {
		err = derivation.Optimize(ctx)
	}
	if err != nil {
		return err
	}
	return present.Steps(r.screen, derivation.Steps)
}

// plans shows the few cheapest, and the dearest of those that it has ranked.
func (r request) plans(ctx context.Context, query string) error {
	const ranked, shown = 1000, 3
	plans, err := r.db.Plans(ctx, r.query(query), ranked)
	if err != nil {
		return err
	}
	var text []string
	for i, plan := range plans {
		if i < shown || i == len(plans)-1 {
			text = append(text, fmt.Sprintf("Plan %d of %d, cost %.0f\n%s", i+1, len(plans), plan.Cost.Total(), algebra.Format(plan.Rel)))
		}
	}
	if len(plans) == ranked {
		text = append(text, fmt.Sprintf("Only the %d cheapest are ranked.", ranked))
	}
	return r.say(strings.Join(text, "\n"))
}
