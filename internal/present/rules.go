package present

import (
	"fmt"
	"strings"

	"github.com/rellab-db/rellab/rewrite/engine"
)

// Rules shows rules with their laws.
func Rules(screen Screen, rules []engine.Rule) error {
	var text strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&text, "%s\n    %s\n", rule.Name, rule.Law)
	}
	return screen.Show(Block{Text: text.String()})
}
