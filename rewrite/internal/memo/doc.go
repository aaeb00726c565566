// Package memo is the cost-based engine, after Graefe's Volcano and Cascades optimizers.
//
// A [Memo] holds many equivalent plans at once. A group is a set of expressions with the
// same rows and columns, and an expression is one operator whose inputs are groups.
// [Memo.Explore] applies the same rules that the phases do, but keeps both sides of each
// law. To a rule, a group looks like the first plan that was put in it, so a rule needs
// to know nothing of groups.
//
// [Memo.Cheapest] then picks one expression from each group, from the top down. It asks a
// group for its best plan with a required property: an order of rows, or an engine that runs it.
// Where no expression has the property, an enforcer supplies it: a sort, or a scan that fetches another engine's rows.
package memo
