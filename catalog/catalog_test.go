package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

func TestParseName(t *testing.T) {
	for text, want := range map[string][]catalog.Name{
		`sales.emps`:     {{Text: "sales"}, {Text: "emps"}},
		`"a.b".c`:        {{Text: "a.b", Exact: true}, {Text: "c"}},
		`"say ""hi"".x"`: {{Text: `say "hi".x`, Exact: true}},
	} {
		if got := catalog.ParseName(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func schemaOf(t *testing.T, names ...string) *catalog.Schema {
	schema := catalog.NewSchema()
	for _, name := range names {
		if err := schema.Add(catalog.TableEntry(&catalog.Table{Name: name})); err != nil {
			t.Fatal(err)
		}
	}
	return schema
}

func found(schema *catalog.Schema, name string) string {
	var names []string
	for _, entry := range schema.Find(catalog.ParseName(name)[0]) {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestFindPrefersTheExactSpelling(t *testing.T) {
	schema := schemaOf(t, "Emps", "emps", "Depts")
	for name, want := range map[string]string{"emps": "emps", "EMPS": "Emps emps", "depts": "Depts", `"depts"`: "", `"Emps"`: "Emps"} {
		if got := found(schema, name); got != want {
			t.Errorf("%s finds %q, want %q", name, got, want)
		}
	}
	if schema.Add(catalog.TableEntry(&catalog.Table{Name: "emps"})) == nil {
		t.Error("a second emps was added")
	}
}

func TestASchemaSearchesOthersOnlyForNamesThatItLacks(t *testing.T) {
	top, other := schemaOf(t, "a"), schemaOf(t, "a", "b")
	top.AlsoSearch(other)
	if top.Owner("a") != top || top.Owner("b") != other || found(top, "a") != "a" || found(top, "B") != "b" {
		t.Errorf("the schema has %v", top.Names())
	}
	top.StopSearching(other)
	if got := found(top, "b"); got != "" {
		t.Errorf("%s is still found", got)
	}
}

func TestARangeExcludesOnlyWhatItKnows(t *testing.T) {
	n := func(x int64) vector.Value { return vector.IntValue(vector.Integer, x) }
	null := vector.NullOf(vector.Integer)
	closed := catalog.Range{Low: n(10), High: n(20)}
	listed := catalog.Range{Low: n(10), High: n(20), Values: []vector.Value{n(10), n(20)}}
	for _, c := range []struct {
		r               catalog.Range
		least, greatest vector.Value
		excludes        bool
	}{
		{closed, n(0), n(9), true}, {closed, n(0), n(10), false}, {closed, n(20), n(30), false}, {closed, n(21), null, true},
		{closed, n(0), null, false}, {closed, null, null, false}, {catalog.Range{Low: n(10), High: null}, n(99), n(99), false},
		{listed, n(11), n(19), true}, {listed, n(11), n(20), false},
	} {
		if got := c.r.Excludes(c.least, c.greatest); got != c.excludes {
			t.Errorf("%v excludes %v to %v: %t", c.r, c.least, c.greatest, got)
		}
	}
}
