// Package joinsize has the formula for the cardinality of an inner join: the product of the cardinalities of the inputs,
// the selectivities of the predicates, and any corrections. An estimator fills in a [Graph] once, and join ordering
// then asks it about many subsets of the inputs. The answer for a subset does not depend on the order of its joins.
package joinsize
