// Package joingraph takes the inner joins of a plan apart into their sub-plans.
//
// A [Graph] is one tree of joins, and a [SubPlan] is a subset of its inputs with the predicates on them. The [Key] of a
// sub-plan does not depend on the order of its joins or on the query that it is in, and changes when the data does.
// [NewEstimator] turns any function of sub-plans into an estimator for the optimizer.
package joingraph
