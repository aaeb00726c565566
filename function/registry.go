package function

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Registry finds functions by name, in any letter case. The zero Registry is
// empty. It is safe for concurrent use.
type Registry struct {
	Scalars    Family[*Scalar]
	Aggregates Family[*Aggregate]
	Windows    Family[*Window]
	Tables     Family[*Table]
}

// Extend returns a registry that has r's functions, and keeps its own additions to itself.
func (r *Registry) Extend() *Registry {
	extended := new(Registry)
	extended.Scalars.base, extended.Aggregates.base = &r.Scalars, &r.Aggregates
	extended.Windows.base, extended.Tables.base = &r.Windows, &r.Tables
	return extended
}

// Bound is a function of any kind, bound to its types.
type Bound interface {
	*Scalar | *Aggregate | *Window | *Table
	signature() *Signature
}

// SignatureOf returns the signature of a function of any kind.
func SignatureOf[F Bound](f F) *Signature { return f.signature() }

func (s *Signature) signature() *Signature { return s }

// Definition is one overload of a function.
type Definition[F Bound] struct {
	// Names are the name and then any aliases, in lower case.
	Names []string
	// Usage shows the arguments and the result, as in "(text, integer) → text".
	Usage string
	// Topic is the heading in the function reference, and Doc the sentence there.
	Topic, Doc string
	// Bind returns the function for these arguments, or nil if their number or
	// types do not suit. It need not check that they convert to the Params that it
	// returns. An error, such as for a bad constant, ends the search.
	Bind func(args []Arg) (F, error)
}

// Define returns the definition of a function whose types are always the same.
func Define[F Bound](f F) Definition[F] {
	s := f.signature()
	params := make([]string, len(s.Params))
	for i, t := range s.Params {
		params[i] = t.String()
	}
	usage := "(" + strings.Join(params, ", ") + ")"
	if s.Result != vector.Null {
		usage += " → " + s.Result.String()
	}
	return Definition[F]{Names: []string{s.Name}, Usage: strings.ToLower(usage), Bind: func(args []Arg) (F, error) { return inUnitOf(args, f), nil }}
}

// inUnitOf returns f with timestamps in nanoseconds, if it [TakesNanos] and an argument has them.
func inUnitOf[F Bound](args []Arg, f F) F {
	scalar, ok := any(f).(*Scalar)
	if !ok || !scalar.Traits.Has(TakesNanos) || !slices.ContainsFunc(args, func(arg Arg) bool { return arg.Type.HasNanos() }) {
		return f
	}
	twin := *scalar
	twin.Params, twin.Result = slice.Map(twin.Params, vector.Type.InNanos), twin.Result.InNanos()
	return any(&twin).(F)
}

// inFinestUnit counts a call's times in nanoseconds if it has a constant interval with some, since the result will have those too.
func inFinestUnit(args []Arg) []Arg {
	if !slices.ContainsFunc(args, func(arg Arg) bool { return arg.Type == vector.Interval && hasNanos(arg.Value) }) {
		return args
	}
	return slice.Map(args, func(arg Arg) Arg {
		if arg.Type == vector.Date {
			arg.Type = vector.Timestamp
		}
		arg.Type = arg.Type.InNanos()
		return arg
	})
}

// Arg is what is known of an argument when a function is chosen.
type Arg struct {
	Type vector.Type
	// Literal is set if the argument is a literal, and Value is then its value. A
	// TEXT literal may be read as any type.
	Literal bool
	Value   vector.Value
	// AdaptsUnit is set for a literal that was a Go time.Time with nanoseconds. Beside a
	// timestamp in microseconds it drops them, so that it finds the row that it was stored in.
	AdaptsUnit bool
}

// Args returns arguments of these types that are not literals.
func Args(types ...vector.Type) []Arg {
	args := make([]Arg, len(types))
	for i, t := range types {
		args[i].Type = t
	}
	return args
}

// Family is the functions of one kind.
type Family[F Bound] struct {
	base   *Family[F]
	mutex  sync.RWMutex
	byName map[string][]*Definition[F]
}

// Add adds overloads.
func (f *Family[F]) Add(definitions ...Definition[F]) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.byName == nil {
		f.byName = make(map[string][]*Definition[F])
	}
	for i := range definitions {
		for _, name := range definitions[i].Names {
			name = strings.ToLower(name)
			f.byName[name] = append(f.byName[name], &definitions[i])
		}
	}
}

// Overloads returns the definitions of a name, those added to an extension first.
func (f *Family[F]) Overloads(name string) []*Definition[F] {
	if f == nil {
		return nil
	}
	f.mutex.RLock()
	own := slices.Clip(f.byName[strings.ToLower(name)])
	f.mutex.RUnlock()
	if len(own) == 0 {
		return f.base.Overloads(name)
	}
	return append(own, f.base.Overloads(name)...)
}

// Has reports whether a name is defined.
func (f *Family[F]) Has(name string) bool { return len(f.Overloads(name)) > 0 }

// Names returns all names and aliases, sorted.
func (f *Family[F]) Names() []string {
	if f == nil {
		return nil
	}
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	names := slices.AppendSeq(f.base.Names(), maps.Keys(f.byName))
	slices.Sort(names)
	return slices.Compact(names)
}

// Resolve returns the overload whose parameters the arguments convert to most
// easily; of equal ones, the first.
func (f *Family[F]) Resolve(name string, args []Arg) (F, error) {
	var best F
	least := never
	args = inFinestUnit(args)
	overloads := f.Overloads(name)
	for _, overload := range overloads {
		bound, err := overload.Bind(args)
		if err != nil {
			return nil, err
		}
		if bound == nil {
			continue
		}
		if cost := callCost(args, bound.signature().Params); cost < least {
			best, least = bound, cost
		}
		if least == 0 {
			break
		}
	}
	if best != nil {
		return best, nil
	}
	var types, usages []string
	for _, arg := range args {
		types = append(types, arg.Type.String())
	}
	for _, overload := range overloads {
		usages = append(usages, overload.Usage)
	}
	if len(usages) == 0 {
		return nil, fmt.Errorf("no function %q", name)
	}
	return nil, fmt.Errorf("%s does not take (%s); it takes %s", name, strings.Join(types, ", "), strings.Join(usages, "; "))
}
