package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/slice"
)

// item matches one of a list. A comma within quotes separates nothing, so a program's command can have some.
var item = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^,])+`)

// namesIn returns the items of a repeatable flag. It adds those of the form NAME=exec:COMMAND to the programs instead.
func (f *benchFlags) namesIn(lists []string, role benchmarks.Role) (names []string) {
	for _, list := range lists {
		for _, text := range item.FindAllString(list, -1) {
			if text = strings.TrimSpace(text); len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
				text = text[1 : len(text)-1]
			}
			if name, command, isProgram := strings.Cut(text, "=exec:"); isProgram {
				f.Programs = append(f.Programs, benchmarks.Program{Role: role, Name: name, Command: command})
			} else {
				names = append(names, text)
			}
		}
	}
	return names
}

// chooseVariants turns names into the configuration's estimators, enumerators, cost models and rule sets.
func (f *benchFlags) chooseVariants() error {
	f.Estimators, f.Enumerators, f.CostModels = []benchmarks.Estimator{}, []benchmarks.Enumerator{}, []benchmarks.CostModel{}
	for _, name := range f.namesIn(f.estimators, benchmarks.Estimates) {
		if name, path, fromFile := strings.Cut(name, "="); fromFile {
			f.Estimators = append(f.Estimators, benchmarks.FromFile(name, path))
		} else {
			f.Estimators = append(f.Estimators, benchmarks.Named(name))
		}
	}
	var faults []error
	for _, name := range f.namesIn(f.enumerators, benchmarks.Enumerates) {
		enumerator, err := benchmarks.EnumeratorNamed(name, f.Seed)
		f.Enumerators, faults = append(f.Enumerators, enumerator), append(faults, err)
	}
	for _, name := range f.namesIn(f.costs, benchmarks.Costs) {
		model, err := benchmarks.CostModelNamed(name)
		f.CostModels, faults = append(f.CostModels, model), append(faults, err)
	}
	f.RunOn = slices.DeleteFunc(slice.Map(f.RunOn, strings.ToLower), func(name string) bool { return name == results.Rellab })
	f.RuleSets = []benchmarks.RuleSet{benchmarks.Without()}
	for _, rules := range f.without {
		f.RuleSets = append(f.RuleSets, benchmarks.Without(strings.Split(strings.TrimSpace(rules), "+")...))
	}
	return errors.Join(faults...)
}
