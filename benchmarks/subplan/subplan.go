package subplan

import "github.com/rellab-db/rellab/benchmarks/internal/joingraph"

// SubPlan is the join of some inputs of a [Graph]. It has:
//
//	Graph    the whole join that it is a part of
//	Set      the positions of its inputs in Graph.Inputs, as a stats.InputSet
//	Joins()  the number of its joins, which is one less than that of its inputs
//	Rel()    its plan, as a filter over the product of its inputs
//	SQL()    the PostgreSQL query that counts its rows, on one line
//	String() the aliases of its tables
type SubPlan = joingraph.SubPlan

// Graph is a tree of inner joins as one n-ary join. It has:
//
//	Inputs   the relations that are joined, without their filters
//	Where    all the predicates
//	Name(i)  the alias of the input at a position
type Graph = joingraph.Graph
