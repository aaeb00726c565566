package results_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/benchmarks/results"
)

// testdata/released-run was written by the first release, and must stay as it is.
func TestARunOfTheFirstReleaseOpens(t *testing.T) {
	setup, all, err := results.Read("testdata/released-run")
	if err != nil || len(all) != 1 {
		t.Fatal(all, err)
	}
	if setup.Repeats != 2 || setup.Hardware.Cores != 2 || !slices.Equal(setup.CostModels, []string{"calibrated"}) {
		t.Errorf("the setup is %+v", setup)
	}
	// Writing the results again gives the same JSON only if no field was lost.
	stored, err := os.ReadFile("testdata/released-run/results.json")
	if err != nil {
		t.Fatal(err)
	}
	written, err := json.MarshalIndent(all, "", " ")
	if err != nil || string(written) != strings.TrimSpace(string(stored)) {
		t.Errorf("the results are now %s, with error %v", written, err)
	}
}
