// Package subplan has what a cardinality estimator is asked about in a benchmark: the sub-plans of a query. A sub-plan
// is the inner join of some of the query's tables, with all the predicates that read only those.
//
// benchmarks.OfSubPlans makes an estimator of any function of a [SubPlan].
package subplan
