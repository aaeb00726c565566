package substrait_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	specification "github.com/substrait-io/substrait"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/substrait"
	"github.com/rellab-db/rellab/vector"
)

// A case is written as in the specification's tests: name(value::type, …) [option:VALUE, …] = value::type.
// An aggregate's one argument is (value, …)::type.
var (
	casePattern  = regexp.MustCompile(`^(\w+)\((.*?)\)(?: \[([^\]]*)\])? = (.*?)\s*(?:#.*)?$`)
	valuePattern = regexp.MustCompile(`('(?:[^'\\]|\\.)*'|\([^)]*\)|[^,' (][^,']*?)::(\w+\??(?:<[^>]*>)?)`)
)

// jsonOf returns a type, and a value of it as a literal and as rellab prints it. The literal is empty if these tests cannot write it.
func jsonOf(text string, t typeOf) (typ, literal, printed string) {
	name, body := t.name, "{}"
	quoted := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(text, "'"), "'"), `\'`, "'")
	moment := func(of vector.Type) (string, string) {
		value := must(vector.Parse(of, strings.Trim(text, "'")))
		return fmt.Sprint(value.Int()), value.String()
	}
	isNull := strings.EqualFold(text, "null")
	printed = strings.ToLower(text)
	switch name {
	case "bool":
		literal = `"boolean": ` + printed
	case "i8", "i16", "i32", "i64":
		literal = fmt.Sprintf(`%q: %q`, name, text)
	case "fp32", "fp64":
		printed = strings.NewReplacer("+inf", "Infinity", "inf", "Infinity", "nan", "NaN").Replace(printed)
		literal = fmt.Sprintf(`%q: %q`, name, printed)
	case "str", "vchar", "fchar":
		name, literal, printed = "string", `"string": `+strconv.Quote(quoted), quoted
	case "dec":
		if len(t.parameters) != 2 {
			return "", "", ""
		}
		precision, scale := must(strconv.Atoi(t.parameters[0])), must(strconv.Atoi(t.parameters[1]))
		digits, _ := vector.ParseDecimal(text, scale)
		data := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, digits.Lo), uint64(digits.Hi))
		name, body, printed = "decimal", fmt.Sprintf(`{"precision": %d, "scale": %d}`, precision, scale), string(digits.AppendDecimal(nil, scale))
		literal = fmt.Sprintf(`"decimal": {"value": %q, %s`, base64.StdEncoding.EncodeToString(data), body[1:])
	case "date":
		if !isNull {
			literal, printed = moment(vector.Date)
			literal = `"date": ` + literal
		}
	case "pts", "ptstz", "pt":
		of := map[string]vector.Type{"pts": vector.Timestamp, "ptstz": vector.TimestampTZ, "pt": vector.Time}[name]
		name, body = map[string]string{"pts": "precisionTimestamp", "ptstz": "precisionTimestampTz", "pt": "precisionTime"}[name], `{"precision": 6}`
		if !isNull {
			literal, printed = moment(of)
			literal = fmt.Sprintf(`%q: {"precision": 6, "value": %q}`, name, literal)
		}
	default:
		return "", "", ""
	}
	typ = fmt.Sprintf(`{%q: %s}`, name, body)
	if isNull {
		literal, printed = `"null": `+typ, "NULL"
	}
	return typ, `{"literal": {` + literal + `}}`, printed
}

// runCase returns the value of a case's call, and the one that it should have, which is empty for an error.
func runCase(t *testing.T, db *rellab.DB, urn, line string) (got, want string, tried bool, err error) {
	t.Helper()
	parts := casePattern.FindStringSubmatch(line)
	if parts == nil || strings.Contains(line, "UNDEFINED") || strings.Contains(line, "list") {
		return "", "", false, nil
	}
	var args, options, rows []string
	schema := ""
	for _, value := range valuePattern.FindAllStringSubmatch(parts[2], -1) {
		text, typ := value[1], parseType(value[2])
		_, literal, _ := jsonOf("null", typ)
		switch {
		case typ.name == "enum":
			args = append(args, fmt.Sprintf(`{"enum": %q}`, text))
		case literal == "":
			return "", "", false, nil
		case text[0] == '(':
			schema, _, _ = jsonOf("null", typ)
			for _, cell := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(), ", r) }) {
				_, literal, _ = jsonOf(cell, typ)
				rows = append(rows, `{"fields": [`+literal+`]}`)
			}
			args = append(args, `{"value": {"selection": {"directReference": {"structField": {}}}}}`)
		default:
			_, literal, _ = jsonOf(text, typ)
			args = append(args, `{"value": `+literal+`}`)
		}
	}
	for option := range strings.FieldsFuncSeq(parts[3], func(r rune) bool { return r == ',' }) {
		name, values, _ := strings.Cut(option, ":")
		options = append(options, fmt.Sprintf(`{"name": %q, "preference": ["%s"]}`, strings.TrimSpace(name), strings.Join(strings.Fields(values), `", "`)))
	}
	call := fmt.Sprintf(`"arguments": [%s], "options": [%s]`, strings.Join(args, ","), strings.Join(options, ","))
	if result := valuePattern.FindStringSubmatch(parts[4]); result != nil {
		var typ string
		typ, _, want = jsonOf(result[1], parseType(result[2]))
		if typ == "" {
			return "", "", false, nil
		}
		call += `, "outputType": ` + typ
	}
	relation := `"project": {"expressions": [{"scalarFunction": {` + call + `}}], "input": {"read": {"baseSchema": {"struct": {}}, "virtualTable": {"expressions": [{}]}}}}`
	if schema != "" {
		relation = fmt.Sprintf(`"aggregate": {"measures": [{"measure": {%s}}], "input": {"read": {"baseSchema": {"struct": {"types": [%s]}}, "virtualTable": {"expressions": [%s]}}}}`,
			call, schema, strings.Join(rows, ","))
	}
	plan, err := substrait.Unmarshal(fmt.Appendf(nil, `{"extensionUrns": [{"urn": %q}], "extensions": [{"extensionFunction": {"name": %q}}],
		"relations": [{"root": {"names": ["x"], "input": {%s}}}]}`, urn, parts[1], relation))
	if err != nil {
		return "", "", false, nil //nolint:nilerr // A few cases have a literal that its type cannot hold.
	}
	_, values, err := rowsOf(t.Context(), db, substrait.Import(db.Builder(), plan))
	return strings.Join(values, " "), want, true, err
}

func isClose(got, want string) bool {
	x, errX := strconv.ParseFloat(got, 64)
	y, errY := strconv.ParseFloat(want, 64)
	return errX == nil && errY == nil && (x == y || math.Abs(x-y) <= 1e-6*math.Abs(y))
}

// contradicted are the cases of the specification's tests that its extension files describe otherwise. The files are followed.
var contradicted = regexp.MustCompile(`^(logb|extract\((MILLISECOND|MICROSECOND|\w+_DAY_OF_WEEK))`)

// TestCasesOfTheSpecification allows a refusal, and an error where a case has a value that rellab never gives, but no other value.
func TestCasesOfTheSpecification(t *testing.T) {
	db, files := open(""), specification.GetSubstraitTestsFS()
	counts := make(map[string]int)
	for _, path := range must(fs.Glob(files, "tests/cases/*/*.test")) {
		text := string(must(fs.ReadFile(files, path)))
		urn := regexp.MustCompile(`SUBSTRAIT_INCLUDE: (\S+)`).FindStringSubmatch(text)[1]
		for line := range strings.SplitSeq(text, "\n") {
			got, want, tried, err := runCase(t, db, urn, line)
			switch fails := strings.Contains(line, "<!ERROR>"); {
			case !tried || contradicted.MatchString(line):
			case err != nil && strings.Contains(err.Error(), "is not supported"):
				counts["refused"]++
			case err != nil && fails, err == nil && !fails && (got == want || strings.Contains(line[strings.LastIndex(line, "::"):], "fp") && isClose(got, want)):
				counts["same"]++
			case err != nil:
				counts["error"]++
				t.Logf("%s: %v", line, err)
			default:
				t.Errorf("%s\ngives %s", line, got)
			}
		}
	}
	t.Log(counts)
	if counts["same"] < 600 {
		t.Error("too few cases were run")
	}
}

func TestFunctionsAreReadAsTheirExtensionsDescribeThem(t *testing.T) {
	const moment, instant = "2016-01-02T13:30:15.220007::pts<6>", "1969-12-31T23:59:59.5+00::ptstz<6>, 'Asia/Kolkata'::str"
	db := open("")
	for family, cases := range map[string][]string{
		"arithmetic": {
			"sum0(()::i32) = 0::i64", "sum0((1, 2, null)::fp64) = 3::fp64", "avg((9007199254740993, 9007199254740994)::i64) = 9007199254740993::i64",
			"power(3::i64, 39::i64) = 4052555153018976267::i64", "median(EXACT::enum, (1, 2, 9)::i32) = 2::i32", "sign(nan::fp64) = nan::fp64",
		},
		"arithmetic_decimal": {
			"sum0(()::dec<5,2>) = 0::dec<38,2>", "divide(1::dec<20,0>, -3::dec<20,0>) = -0.333333333333333333333::dec<38,21>", "divide(-1::dec<1,0>, 8.0::dec<2,1>) = -0.13::dec<9,2>",
			"avg((12345678901234567890.01, 12345678901234567890.04)::dec<22,2>) = 12345678901234567890.03::dec<38,2>", "avg(()::dec<5,2>) = null::dec<38,2>",
		},
		"logarithmic": {"logb(8::fp64, 2::fp64) = 3::fp64"},
		"string":      {"concat('a'::str, null::str) [null_handling:IGNORE_NULLS ACCEPT_NULLS] = 'a'::str", "replace('aA'::str, 'a'::str, 'b'::str) [case_sensitivity:CASE_SENSITIVE] = 'bA'::str"},
		"datetime": {
			"extract(ISO_YEAR::enum, " + moment + ") = 2015::i64", "extract(US_YEAR::enum, 2014-12-31::date) = 2014::i64", "extract(US_YEAR::enum, 2017-12-31::date) = 2018::i64",
			"extract(US_WEEK::enum, ONE::enum, 2015-01-03::date) = 53::i64", "extract(ISO_WEEK::enum, ZERO::enum, " + moment + ") = 52::i64",
			"extract(MONDAY_WEEK::enum, ONE::enum, 2016-01-04::date) = 1::i64", "extract(SUNDAY_WEEK::enum, ONE::enum, " + moment + ") = 52::i64",
			"extract(MONDAY_DAY_OF_WEEK::enum, ZERO::enum, " + moment + ") = 5::i64", "extract(SUNDAY_DAY_OF_WEEK::enum, ONE::enum, " + moment + ") = 7::i64",
			"extract(SECOND::enum, " + moment + ") = 15::i64", "extract(MILLISECOND::enum, " + moment + ") = 220::i64", "extract(MICROSECOND::enum, " + moment + ") = 7::i64",
			"extract(SUBSECOND::enum, 01:02:03.45::pt<6>) = 450000::i64", "extract(NANOSECOND::enum, " + moment + ") = 0::i64", "extract(UNIX_TIME::enum, 1970-01-02::date) = 86400::i64",
			"extract(UNIX_TIME::enum, " + instant + ") = -1::i64", "extract(HOUR::enum, " + instant + ") = 5::i64", "extract(TIMEZONE_OFFSET::enum, " + instant + ") = 19800::i64",
			"extract(DAY::enum, ONE::enum, " + instant + ") = 1::i64", "extract(2020-03-01::date) [component:MONTH, indexing:ZERO] = 2::i64",
		},
	} {
		for _, line := range cases {
			if got, want, tried, err := runCase(t, db, "extension:io.substrait:functions_"+family, line); !tried || err != nil || got != want {
				t.Errorf("%s\ngives %s (%v)", line, got, err)
			}
		}
	}
	for _, urn := range []string{"extension:com.example:mine", "extension:io.substrait:functions_string", substrait.OwnURN} {
		if _, _, _, err := runCase(t, db, urn, "add(1::i32, 2::i32) = 3::i32"); err == nil || !strings.Contains(err.Error(), "the function add of the extension "+urn) {
			t.Errorf("add of %s gives %v", urn, err)
		}
	}
}

// TestEachSignatureIsReadOrRefusedByName calls each function of the specification on sample values.
func TestEachSignatureIsReadOrRefusedByName(t *testing.T) {
	db, read := open(""), 0
	samples := map[string]string{
		"bool": "true::bool", "i8": "1::i8", "i16": "1::i16", "i32": "1::i32", "i64": "1::i64", "fp32": "0.5::fp32", "fp64": "0.5::fp64", "dec": "2::dec<5,0>", "any": "1::i32",
		"str": "'UTC'::str", "date": "2020-01-02::date", "pt": "01:02:03::pt<6>", "pts": "2020-01-02T03:04:05::pts<6>", "ptstz": "2020-01-02T03:04:05+00::ptstz<6>",
	}
	for key, impl := range implementations() {
		urn, signature, _ := strings.Cut(key, " ")
		name, _, _ := strings.Cut(signature, ":")
		lists := []string{""}
		for _, arg := range impl.Args {
			choices := []string{samples[shortName(arg.Value)]}
			if arg.Value == "" {
				choices = strings.Fields(strings.Join(arg.Options, "::enum ") + "::enum")
			} else if value, typ, _ := strings.Cut(choices[0], "::"); impl.kind == "aggregate" && value != "" {
				choices[0] = "(" + value + ")::" + typ
			}
			var longer []string
			for _, list := range lists {
				for _, choice := range choices {
					longer = append(longer, list+", "+choice)
				}
			}
			lists = longer
		}
		for _, list := range lists {
			if impl.kind == "window" || list == "" || slices.Contains(strings.Split(list, ", ")[1:], "") || impl.kind == "aggregate" && strings.Count(list, "(") > 1 {
				continue
			}
			line := name + "(" + list[2:] + ") = any"
			switch _, _, _, err := runCase(t, db, urn, line); {
			case err == nil:
				read++
			case name == "extract" || !strings.Contains(err.Error(), "the function "+name+" of the extension"):
				if !strings.HasPrefix(name, "log") { // of the base 1
					t.Errorf("%s: %v", line, err)
				}
			}
		}
	}
	t.Logf("%d calls were read", read)
	if read < 300 {
		t.Error("too few")
	}
}

// The plans in testdata are as the first release wrote them, with some signatures and types that the specification lacks.
func TestPlansOfTheFirstRelease(t *testing.T) {
	db := open(sample.Script)
	for name, want := range map[string]string{
		"numbers": `1|16.08750|-14.50|4.50|2.50|1|266|4.833333333333333|2.5|15|15|1
2|11.23925|-9.99|0.01|0.99|2|261|3.33|1.9900000000000002|10|10|4
3|7.21875|-6.25|3.75|0.25|0|261|2.0833333333333335|2.25|6|6|9`,
		"aggregates": `1|4|40.99|10.2475|3.75|Les Misérables|14.50|3.594|9.688|4
2|2|26.75|13.375|5.5|The Count of Monte Cristo|15.75|2.121|2.25|3
3|1|7.99|7.99|5|Pride and Prejudice|7.99|NULL|0|1`,
		"dates": `Dumas, Alexandre|1802|7|29|1803-07-26 00:00:00|uma|Alexandre`,
	} {
		plan := must(substrait.Unmarshal(must(os.ReadFile("testdata/" + name + ".substrait"))))
		if _, rows, err := rowsOf(t.Context(), db, substrait.Import(db.Builder(), plan)); err != nil || strings.Join(rows, "\n") != want {
			t.Errorf("%s: %v\n%s", name, err, strings.Join(rows, "\n"))
		}
	}
}

func TestAStoredPlanReadsTheClockWhenItRuns(t *testing.T) {
	db := open("")
	plan := must(export(db, "SELECT now(), localtimestamp, current_date - 1, localtime"))
	exported := time.Now()
	time.Sleep(2 * time.Millisecond)
	rows := must(db.StatementOf(substrait.Import(db.Builder(), must(substrait.Unmarshal(must(substrait.Marshal(plan)))))).Run(t.Context()))
	defer rows.Close()
	for _, column := range must(rows.Next()).Columns[:2] {
		if read := column.Value(0).Time(); !read.After(exported) {
			t.Errorf("the plan was exported at %v, and gives %v", exported, read)
		}
	}
	if text := plan.String(); !strings.Contains(text, "current_date") {
		t.Errorf("the date is a constant in %s", text)
	}
}
