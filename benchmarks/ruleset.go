package benchmarks

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/rulebook"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/vecexec"
)

// RuleSet is the built-in rules without some, and with some of a user's own.
type RuleSet struct {
	Name string
	// Without names rules, topics of rules such as topic:selections, and features of the executor such as runtime-filters.
	Without []string
	Extra   []engine.Rule
}

// Without returns the set that lacks some rules.
func Without(rules ...string) RuleSet {
	if len(rules) == 0 {
		return RuleSet{Name: results.UsualRules}
	}
	return RuleSet{Name: "without " + strings.Join(rules, "+"), Without: rules}
}

// disabled returns the rules that the set lacks.
func (s RuleSet) disabled() []string {
	return slices.DeleteFunc(slices.Clone(s.Without), func(name string) bool { return vecexec.FeatureNamed[name] != 0 })
}

// features returns those of the executor that the set lacks.
func (s RuleSet) features() (without vecexec.Features) {
	for _, name := range s.Without {
		without |= vecexec.FeatureNamed[name]
	}
	return without
}

// withTopicsSpelledOut replaces each topic by the names of its rules.
func withTopicsSpelledOut(names []string) (all []string, _ error) {
	for _, name := range names {
		words, isTopic := strings.CutPrefix(name, "topic:")
		if !isTopic {
			all = append(all, name)
			continue
		}
		topic, err := rulebook.Book(nil).WithBuiltIn().About(words)
		if err != nil {
			return nil, err
		}
		all = append(all, topic.Names()...)
	}
	return all, nil
}
